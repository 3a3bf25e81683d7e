import { clip, textOf } from '../../core/text.ts';
import { type Files, readOne } from '../../core/tree.ts';
import { type Head, readHead } from '../head.ts';
import { decodePath } from '../site.ts';

/** How an app presents itself on a phone. */
export interface Identity {
  /** Undefined if the app does not name itself. */
  name?: string;
  head: Head;
  /** The site's own manifest. */
  manifestPath?: string;
  /** The site's pictures that may be its icon, best first. */
  iconPaths: string[];
}

const mostManifestBytes = 256 * 1024;
const templateTitle = /^(vite( \+ .*| app)?|react app|lovable( app| generated project)?|new app|document|untitled)$/i;
const usualIcons = ['apple-touch-icon.png', 'icon.svg', 'icon.png', 'favicon.svg', 'favicon.png'];

export async function textAt({ tree, read }: Files, path: string): Promise<string> {
  const ref = tree.get(path);
  return (ref && textOf(await readOne(read, ref.hash))) ?? '';
}

/** The file that an address in the file `from` names, unless it is on another site. */
function pathOf(href: string, from = ''): string[] {
  const origin = 'https://app.invalid';
  const url = URL.parse(href, `${origin}/${from}`);
  return url?.origin === origin ? [decodePath(url.pathname)] : [];
}

async function readManifest(site: Files, path?: string): Promise<{ name?: unknown; icons: string[] }> {
  if (!path || (site.tree.get(path)?.bytes ?? 0) > mostManifestBytes) return { icons: [] };
  const text = await textAt(site, path);
  try {
    const { name, icons = [] } = JSON.parse(text.trim());
    const sources: unknown[] = icons.map((icon: { src: unknown }) => icon.src);
    return { name, icons: sources.flatMap((source) => pathOf(String(source), path)) };
  } catch {
    // Browsers ignore a broken manifest too.
    return { icons: [] };
  }
}

export const tidyName = (name: string) =>
  clip(
    name
      .toWellFormed()
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    100,
  );

/** What fits under an icon: "Harbour Café | Coffee by the sea" is "Harbour Café". */
export const shortNameOf = (name: string) => name.split(/ [|·•–—-] |: /)[0] || name;

export async function identityOf(site: Files): Promise<Identity> {
  const head = readHead(await textAt(site, 'index.html'));
  const linked = (wanted: string) => head.links.flatMap(({ rel, href }) => (rel === wanted ? pathOf(href) : []));
  const unlinked = site.tree.keys().find((path) => /^[^/]+\.webmanifest$/.test(path));
  const manifestPath = linked('manifest')[0] ?? unlinked;
  const manifest = await readManifest(site, manifestPath);

  const names = [manifest.name, head.metas.get('application-name'), head.title];
  const name = names
    .map((text) => (typeof text === 'string' ? tidyName(text) : ''))
    .find((text) => text && !templateTitle.test(text));
  const icons = new Set([...manifest.icons, ...linked('apple-touch-icon'), ...linked('icon'), ...usualIcons]);
  return { name, head, manifestPath, iconPaths: [...icons].filter((path) => site.tree.has(path)) };
}
