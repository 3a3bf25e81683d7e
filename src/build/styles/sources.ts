import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import MagicString from 'magic-string';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, type ProjectFile, report } from '../context.ts';
import { findPackage, type PackageImport } from '../packages/installed.ts';
import type { Place } from '../problems.ts';
import {
  isExternal,
  isProjectPath,
  isStylesheet,
  leavesProject,
  projectPath,
  resolveUrl,
  serveUrl,
} from '../resolve.ts';
import { scanFiles } from './classes.ts';
import { type ParsedCss, parseCss } from './references.ts';

/** A file, or CSS that stands at some line of another kind of file. */
export type StyleSource = ProjectFile | (Place & { text: string });

/** A stylesheet with everything that it imports, so that compiling it needs no file of any kind. */
export interface StyleSources {
  /** By the ids that the rewritten imports use: a slash and a path, or a package's specifier. The first is the root. */
  texts: Map<string, string>;
  /** Imports that the browser fetches. It heeds them only at the very top. */
  remoteImports: string[];
  /** From the files that `@source` names. */
  classes: string[];
}

const parsedFiles = createCache<ParsedCss>(8);
const packageFiles = createCache<{ text?: string }>(2);

export async function gatherSources(context: BuildContext, root: StyleSource): Promise<StyleSources> {
  const sources: StyleSources = { texts: new Map(), remoteImports: [], classes: [] };

  /** What is reached through `@reference` is not `printed`: it only lends its theme. */
  async function add(source: StyleSource, importers: string[], printed: boolean): Promise<string> {
    const { path } = source;
    const id = `/${path}`;
    if (sources.texts.has(id)) return id;
    sources.texts.set(id, '');
    const inline = 'text' in source ? '\n'.repeat(source.line - 1) + source.text : '';
    const { text, references, faults } = await ('text' in source
      ? parsedFiles(sha256(inline), () => parseCss(inline))
      : parsedFiles(source.hash, async () => parseCss(await context.text(source))));
    report(context, path, faults);

    const css = new MagicString(text);
    for (const { kind, target, line, start, end, rule } of references) {
      const refuse = (message: string) => void context.problems.push({ path, line, message });
      const fetchRemotely = (url: string) => {
        if (printed)
          sources.remoteImports.push(`@import ${JSON.stringify(url)}${text.slice(end, rule[1]).replace(/;?$/, ';')}`);
        css.update(...rule, text.slice(...rule).replace(/[^\n]/g, ' '));
      };
      if (kind === 'source') await addScanned(target, path, refuse);
      else if (isExternal(target)) {
        if (kind === 'import') fetchRemotely(target);
      } else if (kind === 'url') {
        const served = serveUrl(context, target, path);
        if (served.kind === 'public') css.update(start, end, `url(${JSON.stringify(served.url)})`);
        // An absolute address that is not a file may be one that the server answers.
        else if (served.kind === 'refused' || !target.startsWith('/')) refuse(served.message);
      } else {
        const found = resolveUrl(context.files, target, path);
        const chain = [...importers, path];
        if (found.kind === 'public') fetchRemotely(found.url);
        else if (found.kind === 'missing' && !isProjectPath(target)) await addPackageFile(target, refuse);
        else if (found.kind !== 'file') refuse(found.message);
        else if (!isStylesheet(found.file.path)) refuse(`${found.file.path} is not CSS. Import a .css file instead.`);
        else if (chain.includes(found.file.path))
          refuse(`${found.file.path} ends up importing itself. Remove this import.`);
        else css.update(start, end, JSON.stringify(await add(found.file, chain, printed && kind === 'import')));
        if (found.kind === 'missing') css.update(start, end, JSON.stringify(target));
      }
    }
    sources.texts.set(id, css.toString());
    return id;
  }

  async function addPackageFile(specifier: string, refuse: (message: string) => void): Promise<void> {
    const found = findPackage(specifier);
    if ('message' in found) return refuse(isStylesheet(specifier) ? notFound(specifier) : found.message);
    context.packages.add(found.name);
    const { text } = await packageFiles(`${specifier} ${found.version}`, () => readPackageFile(found));
    if (text === undefined) refuse(notFound(specifier));
    else sources.texts.set(specifier, text);
  }

  async function addScanned(target: string, importer: string, refuse: (message: string) => void) {
    const pattern = projectPath(target, importer);
    if (pattern === undefined || target.startsWith('/')) return refuse(leavesProject(target));
    const isNamed = (path: string) =>
      [pattern, posix.join(pattern, '**')].some((glob) => posix.matchesGlob(path, glob));
    sources.classes = sources.classes.concat(await scanFiles(context, isNamed));
  }

  await add(root, [], true);
  return sources;
}

function notFound(specifier: string): string {
  return `"${specifier}" is no stylesheet of the project or of an available package. Create the file, or remove the import.`;
}

async function readPackageFile({ name, specifier, directory }: PackageImport): Promise<{ text?: string }> {
  const file = specifier.slice(name.length + 1) || 'index';
  const path = join(directory, isStylesheet(file) ? file : `${file}.css`);
  return { text: await readFile(path, 'utf8').catch(() => undefined) };
}
