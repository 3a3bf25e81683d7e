import { transform } from 'esbuild';
import { sha256 } from '../core/tree.ts';
import { assetFolder, isHashedAsset } from './assets.ts';
import { createCache } from './cache.ts';
import { type BuildContext, emit, type ProjectFile } from './context.ts';
import type { Page } from './page.ts';
import { isExternal, isPage, isScript, isStylesheet, resolveLink } from './resolve.ts';

const mentions = createCache<string[]>(2);

export const isPlainScript = (path: string) => /\.m?js$/i.test(path);
export const isManifest = (path: string) => /(\.webmanifest|manifest\.json)$/i.test(path);

/** Sources and a project's own settings stay private even where a page names them. */
const isDownload = (path: string) =>
  !isScript(path) &&
  !/(^|\/)(\.(?!well-known\/)|(package(-lock)?|[tj]sconfig[\w.]*)\.json$)|\.(c[jt]s|php|py|rb)$/i.test(path);

/** Serves a file under its own name, which is what a link or a script will ask for. Says why if it cannot. */
function serveInPlace(context: BuildContext, file: ProjectFile): string | undefined {
  if (isHashedAsset(file.path))
    return `The folder ${assetFolder} is reserved for the build's output. Move ${file.path} to another folder.`;
  if (!context.site.has(file.path)) emit(context, file.path, file);
  return undefined;
}

/** Serves the downloads that a page links to, and gives the pages. A link to no file may be one of the app's routes. */
export function followLinks(context: BuildContext, page: Page): ProjectFile[] {
  return page.parts.flatMap(({ kind, value, line }) => {
    const file = kind === 'link' && resolveLink(context.files, value, page.base);
    if (!file) return [];
    if (isPage(file.path) && !isHashedAsset(file.path)) return file;
    const message = isDownload(file.path)
      ? serveInPlace(context, file)
      : `${file.path} is a source or a setting, so it is not served. Move it to public/ if visitors may read it.`;
    if (message) context.problems.push({ path: page.path, line, message });
    return [];
  });
}

/** The quoted texts of some code that look like a file's address. Those in comments do not count. */
function addressesIn(key: string, read: () => Promise<string> | string): Promise<string[]> {
  return mentions(key, async () => {
    const source = await read();
    const options = { minifyWhitespace: true, legalComments: 'none', charset: 'utf8' } as const;
    // Code that does not parse does not run, so it asks for nothing.
    const { code } = await transform(source, options).catch(() => ({ code: '' }));
    const quoted = code.matchAll(/(?<=["'`])[^"'`<>\n]{1,200}\.[a-z\d]{2,11}(?=\\?["'`?#])/gi);
    return [...new Set(Array.from(quoted, ([address]) => address))];
  });
}

/**
 * A plain site has no public/, and its scripts name pictures, data and pages by their addresses.
 * Serves those that are written out in full, and gives the pages and stylesheets among them, which need building.
 */
export async function followMentions(context: BuildContext, page: Page, joinsModules: boolean): Promise<ProjectFile[]> {
  const toBuild: ProjectFile[] = [];
  const seen = new Set<string>();
  const find = (address: string, from: string) =>
    isExternal(address) ? undefined : resolveLink(context.files, address, from);
  const folders = Object.entries(page.importMap ?? {}).filter(([name, to]) => name.endsWith('/') && !isExternal(to));

  async function read(file: ProjectFile, isJoined: boolean): Promise<void> {
    const isData = /\.(json|webmanifest)$/i.test(file.path);
    if (!isData && !isPlainScript(file.path)) return;
    const code = async () => (isData ? '_=' : '') + (await context.text(file));
    await follow(await addressesIn(`${isData} ${file.hash}`, code), file.path, isJoined);
  }

  /** What a joined module imports is in the build already, and is not served a second time as its source. */
  async function follow(addresses: string[], from: string, isJoined: boolean): Promise<void> {
    for (const address of addresses) {
      const [name = '', folder = ''] = folders.find(([start]) => address.startsWith(start)) ?? [];
      for (const file of [find(address, from), find(folder + address.slice(name.length), page.base)]) {
        if (!file || seen.has(file.path) || isHashedAsset(file.path)) continue;
        if (!isDownload(file.path) && !isPlainScript(file.path)) continue;
        seen.add(file.path);
        if (isJoined && (isPlainScript(file.path) || isStylesheet(file.path))) await read(file, true);
        else if (isPage(file.path) || isStylesheet(file.path)) toBuild.push(file);
        else {
          serveInPlace(context, file);
          await read(file, false);
        }
      }
    }
  }

  const followCode = async (code: string, isJoined: boolean) =>
    follow(await addressesIn(sha256(code), () => code), page.base, isJoined);
  for (const code of page.code) await followCode(code, false);
  for (const { kind, value } of page.parts) {
    if (kind === 'inline-module') await followCode(value, joinsModules);
    else if (kind === 'module' || isManifest(value))
      await follow([value], page.base, kind === 'module' && joinsModules);
    else if (kind === 'classic-script') {
      const file = find(value, page.base);
      if (file) await read(file, false);
    }
  }
  return toBuild;
}
