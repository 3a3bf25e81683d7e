import { posix } from 'node:path';
import MagicString from 'magic-string';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, emitHashed, type ProjectFile, report } from '../context.ts';
import { readManifest } from '../packages/manifest.ts';
import type { Place } from '../problems.ts';
import {
  isExternal,
  isMedia,
  isProjectPath,
  isStylesheet,
  leavesProject,
  projectPath,
  resolveUrl,
  serveUrl,
  unalias,
  withoutEnding,
} from '../resolve.ts';
import { scanFiles } from './classes.ts';
import { isCssModule, openCssModule } from './modules.ts';
import { fileBeside, fileOfPackage, type PackageFile, tailwindSheet } from './package-files.ts';
import { type ParsedCss, parseCss, type Reference } from './references.ts';

/** A file, or CSS that stands at some line of another kind of file. */
export type StyleSource = ProjectFile | (Place & { text: string });

/** A stylesheet with everything that it imports, so that compiling it needs no file of any kind. */
export interface StyleSources {
  /** By the ids that the rewritten imports use: a slash and a path, or a package's file. The first is the root. */
  texts: Map<string, string>;
  /** Imports that the browser fetches. It heeds them only at the very top. */
  remoteImports: string[];
  /** From the files that `@source` names. */
  classes: string[];
  /** The `@config` and `@plugin` rules, each rewritten to name its index here. */
  scripts: (Reference & { path: string })[];
  /** Where a directive shows which Tailwind the stylesheet is written for. */
  signs: { 3?: Place; 4?: Place };
}

/** A stylesheet that is being read. For a package's, `place` is the project's import that led to it. */
type Sheet = { id: string; chain: string[]; printed: boolean } & (
  | { path: string; packaged?: undefined }
  | { place: Place; packaged: PackageFile }
);

const parsedFiles = createCache<ParsedCss>(8);
const needsPreprocessor = (path: string) => /\.(s[ac]ss|less|styl)$/i.test(path);

export async function gatherSources(context: BuildContext, root: StyleSource): Promise<StyleSources> {
  const sources: StyleSources = { texts: new Map(), remoteImports: [], classes: [], scripts: [], signs: {} };
  const refuse = (place: Place, message: string) => void context.problems.push({ ...place, message });

  /** What is reached through `@reference` is not `printed`: it only lends its theme. */
  async function addOwn(source: StyleSource, chain: string[], printed: boolean, scoped = isCssModule(source.path)) {
    const { path } = source;
    const id = `/${path}`;
    if (sources.texts.has(id)) return id;
    sources.texts.set(id, '');
    const sheet = { id, path, chain: [...chain, path], printed };
    const parse = (text: string) => parsedFiles(sha256(text), () => parseCss(text));
    if ('text' in source) await add(sheet, await parse('\n'.repeat(source.line - 1) + source.text));
    else if (needsPreprocessor(path)) refuse({ path, line: 1 }, notCss(path));
    else if (!scoped)
      await add(sheet, await parsedFiles(source.hash, async () => parseCss(await context.text(source))));
    else {
      const { text, composed } = await openCssModule(context, source);
      let imports = '';
      for (const file of composed)
        imports += `@import ${JSON.stringify(await addOwn(file, sheet.chain, printed, true))};`;
      await add(sheet, await parse(text), imports);
    }
    return id;
  }

  async function add(sheet: Sheet, { text, references, faults, tailwind3Line }: ParsedCss, prefix = '') {
    const placeOf = (line: number) => (sheet.packaged ? sheet.place : { path: sheet.path, line });
    if (!sheet.packaged) report(context, sheet.path, faults);
    else if (faults[0])
      refuse(
        sheet.place,
        `The stylesheet of ${sheet.packaged.owner.name} is not valid CSS. Import another of its files, or remove the import.`,
      );
    if (tailwind3Line) sources.signs[3] ??= placeOf(tailwind3Line);

    const css = new MagicString(text);
    for (const reference of references) {
      const { kind, target, start, end, rule } = reference;
      const place = placeOf(reference.line);
      const erase = () => css.update(...rule, text.slice(...rule).replace(/[^\n]/g, ' '));
      if (kind === 'config' || kind === 'plugin')
        css.update(start, end, `"${sources.scripts.push({ ...reference, ...place }) - 1}"`);
      else if (kind === 'source') {
        if (!sheet.packaged) await addScanned(target, place);
      } else if (kind === 'url') {
        const url = isExternal(target) ? undefined : await serve(sheet, target, place);
        if (url) css.update(start, end, `url(${JSON.stringify(url)})`);
      } else {
        const printed = sheet.printed && kind === 'import';
        const found = isExternal(target) ? { url: target } : await follow({ ...sheet, printed }, target, place);
        if (typeof found === 'string') css.update(start, end, JSON.stringify(found));
        else if (found) {
          const conditions = text.slice(end, rule[1]).replace(/;?$/, ';');
          if (printed) sources.remoteImports.push(`@import ${JSON.stringify(found.url)}${conditions}`);
          erase();
        }
      }
    }
    sources.texts.set(sheet.id, prefix + css.toString());
  }

  async function serve({ packaged }: Sheet, target: string, place: Place): Promise<string | undefined> {
    const address = withoutEnding(target);
    const emit = (file?: PackageFile) =>
      file && isMedia(file.location)
        ? emitHashed(context, posix.basename(address), file) + target.slice(address.length)
        : undefined;
    // A picture that a package names and lacks is nothing that the app could correct.
    if (packaged) return emit(await fileBeside(packaged, address));
    const served = serveUrl(context, aliased(target, place), place.path);
    if (served.kind === 'public') return served.url;
    const isPackaged = served.kind === 'missing' && (await namesDependency(context, address));
    const found = isPackaged ? await fileOfPackage(context, address) : undefined;
    if (found && 'message' in found) return refuse(place, found.message);
    const url = emit(found);
    // An absolute address that is not a file may be one that the server answers.
    if (!url && (served.kind === 'refused' || !target.startsWith('/'))) refuse(place, served.message);
    return url;
  }

  /** In CSS a bare name is first of all a file beside the stylesheet. */
  const aliased = (target: string, { path }: Place) =>
    resolveUrl(context.files, target, path).kind === 'missing' ? (unalias(context, target) ?? target) : target;

  /** Adds what an import names and gives its id, or the address from which the browser is to fetch it. */
  async function follow(sheet: Sheet, target: string, place: Place): Promise<string | { url: string } | undefined> {
    if (needsPreprocessor(target)) return refuse(place, notCss(target));
    if (sheet.packaged) return addPackaged(sheet, target, place, await fileBeside(sheet.packaged, target));
    const found = resolveUrl(context.files, aliased(target, place), place.path);
    if (found.kind === 'public') return found;
    if (found.kind === 'missing' && !isProjectPath(context, target)) return addPackaged(sheet, target, place);
    if (found.kind !== 'file') return refuse(place, found.message);
    const { path } = found.file;
    if (!isStylesheet(path)) return refuse(place, notCss(path));
    if (sheet.chain.includes(path)) return refuse(place, `${path} ends up importing itself. Remove this import.`);
    return addOwn(found.file, sheet.chain, sheet.printed);
  }

  async function addPackaged(
    { chain, printed, packaged: importer }: Sheet,
    target: string,
    place: Place,
    beside?: PackageFile,
  ) {
    const specifier = target.replace(/^(~|(\.*\/)*node_modules\/)/, '');
    const own = beside ? undefined : await tailwindSheet(specifier);
    if (own) {
      context.packages.add('tailwindcss');
      // Only the export needs it listed: its own build finds Tailwind there.
      if (own.major === 4) context.shelf.unlisted.add('tailwindcss');
      if (own.major) sources.signs[own.major] ??= place;
      sources.texts.set(specifier, own.text);
      return specifier;
    }
    const packaged = beside ?? (specifier.startsWith('.') ? undefined : await fileOfPackage(context, specifier));
    if (packaged && 'message' in packaged) return refuse(place, packaged.message);
    if (!packaged || !isStylesheet(packaged.location)) return refuse(place, notFound(target));
    if (!importer) context.packages.add(packaged.owner.name);
    const id = `${packaged.owner.name}/${packaged.hash}`;
    if (chain.includes(id)) return refuse(place, `"${target}" ends up importing itself. Remove this import.`);
    if (sources.texts.has(id)) return id;
    sources.texts.set(id, '');
    const parsed = await parsedFiles(packaged.hash, () => parseCss(new TextDecoder().decode(packaged.content)));
    await add({ id, chain: [...chain, id], printed, place, packaged }, parsed);
    return id;
  }

  async function addScanned(target: string, place: Place) {
    const pattern = projectPath(target, place.path);
    if (pattern === undefined || target.startsWith('/')) return refuse(place, leavesProject(target));
    const isNamed = (path: string) =>
      [pattern, posix.join(pattern, '**')].some((glob) => posix.matchesGlob(path, glob));
    sources.classes = sources.classes.concat(await scanFiles(context, isNamed));
  }

  await addOwn(root, [], true);
  return sources;
}

async function namesDependency(context: BuildContext, address: string): Promise<boolean> {
  return Object.keys((await readManifest(context)).dependencies).some((name) => address.startsWith(`${name}/`));
}

function notCss(path: string): string {
  return needsPreprocessor(path)
    ? `${path} needs Sass, Less or Stylus, and none is supported. Rewrite it as a .css file, where nesting and variables also work.`
    : `${path} is not CSS. Import a .css file instead.`;
}

function notFound(specifier: string): string {
  return `"${specifier}" is no stylesheet of the project or of an available package. Create the file, or remove the import.`;
}
