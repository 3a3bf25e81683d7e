import { posix } from 'node:path';
import { sha256 } from '../core/tree.ts';
import type { BuildContext, ProjectFile } from './context.ts';
import { followLinks, followMentions, isPlainScript } from './links.ts';
import { type Page, type PagePart, readPage } from './page.ts';
import { notUtf8 } from './problems.ts';
import { addressOf, isExternal, isPage, projectPath, resolveLink, resolveUrl } from './resolve.ts';
import { type Graph, walkScripts } from './scripts/graph.ts';

export interface SitePage extends Page {
  /** The module scripts that the build joins. */
  scripts: PagePart[];
}

const isModule = ({ kind }: PagePart) => kind === 'module' || kind === 'inline-module';

/** index.html and every page that it leads to, with the stylesheets that only scripts name. */
export async function readPages(context: BuildContext, first: ProjectFile, hasPackages: boolean) {
  const pages: SitePage[] = [];
  const stylesheets: ProjectFile[] = [];
  const reached = new Map([[first.path, first]]);
  for (const file of reached.values()) {
    if (!isPage(file.path)) {
      stylesheets.push(file);
      continue;
    }
    const page = applyBase(context, await readPage(context, file));
    if (!page.isUtf8) context.problems.push({ path: page.path, line: 1, message: notUtf8 });
    const modules = page.parts.filter(isModule);
    // Only the browser can follow an import map, so it gets such a page's modules as they were written.
    const isNative =
      page.importMap &&
      !hasPackages &&
      modules.every(
        ({ kind, value }) =>
          kind === 'inline-module' || isPlainScript(resolveLink(context.files, value, page.base)?.path ?? ''),
      );
    pages.push({ ...page, scripts: isNative ? [] : modules });
    const isPlain = isNative || !context.files.has('package.json');
    const next = [...followLinks(context, page), ...(isPlain ? await followMentions(context, page, !isNative) : [])];
    for (const linked of next) reached.set(linked.path, linked);
  }
  return { pages, stylesheets };
}

/** A `<base>` that names where the site used to be hosted is set to the page's own folder. */
function applyBase(context: BuildContext, page: Page): Page {
  const tag = page.parts.find(({ kind }) => kind === 'base');
  if (!tag) return page;
  const others = page.parts.filter(({ kind }) => kind !== 'base');
  if (isExternal(tag.value)) {
    const isOwn = ({ kind, value }: PagePart) =>
      kind === 'inline-module' || resolveUrl(context.files, value, page.path).kind !== 'missing';
    if (!others.some((part) => part.kind !== 'link' && isOwn(part))) return { ...page, parts: [] };
  } else {
    const base = projectPath(tag.value.replace(/(^|\/)\.\.?$/, '$&/').replace(/[^/]*$/, 'index.html'), page.path);
    const folder = base?.replace(/[^/]*$/, '') ?? '/';
    const exists = context.files.keys().some((path) => path.replace(/^public\//, '').startsWith(folder));
    if (base && exists) return { ...page, base, parts: others };
  }
  return { ...page, parts: [{ ...tag, value: addressOf(page.path.replace(/[^/]*$/, '')) }, ...others] };
}

/**
 * Walks the scripts of all pages as one graph, whose entries are in the order of the pages.
 * The walk starts from the top of the project, so a script that is written inside another page stands in as a file.
 */
export async function walkPages(context: BuildContext, pages: SitePage[], cacheDir: string): Promise<Graph> {
  const standIns = new Map<string, { page: string; hash: string; code: string }>();
  const scripts = pages.flatMap((page) =>
    page.scripts.flatMap((part) => {
      if (page.path === 'index.html' && page.base === page.path) return part;
      if (part.kind === 'module') {
        const found = resolveUrl(context.files, part.value, page.base);
        if (found.kind === 'file') return { ...part, value: addressOf(found.file.path) };
        if (found.kind === 'public') return { ...part, value: found.url };
        context.problems.push({ path: page.path, line: part.line, message: found.message });
        return [];
      }
      const code = '\n'.repeat(part.line - 1) + part.value;
      const path = posix.join(posix.dirname(page.base), `${posix.basename(page.path)}:${standIns.size}.js`);
      standIns.set(path, { page: page.path, hash: sha256(code), code });
      return { ...part, kind: 'module' as const, value: addressOf(path) };
    }),
  );
  if (standIns.size === 0) return walkScripts(context, scripts, cacheDir);

  const { files, text } = context;
  const codes = new Map(standIns.values().map(({ hash, code }) => [hash, code]));
  const refs = [...standIns].map(([path, { hash, code }]) => [path, { hash, bytes: code.length }] as const);
  context.files = new Map([...files, ...refs]);
  context.text = async (file) => codes.get(file.hash) ?? text(file);
  const graph = await walkScripts(context, scripts, cacheDir);
  context.files = files;
  for (const place of [...context.problems, ...graph.nodes.values()])
    if ('path' in place) place.path = standIns.get(place.path)?.page ?? place.path;
  return graph;
}

/** A message may quote any part of what is wrong, so one about a value of .env is replaced whole. */
export function hideEnvValues(context: BuildContext, pages: Page[]): void {
  for (const problem of context.problems) {
    const lines = pages.find(({ path }) => path === problem.path)?.envLines;
    const name = lines?.find(({ first, last }) => first <= problem.line && problem.line <= last)?.name;
    if (name)
      problem.message = `This does not build with the value of ${name} filled in. Correct the address or code here, or that value in .env.`;
  }
}
