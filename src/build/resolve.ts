import { posix } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { isEnvFile } from '../core/env-files.ts';
import type { Tree } from '../core/tree.ts';
import { applyAlias } from './aliases.ts';
import { backendFile } from './backend-file.ts';
import { nearestFiles } from './checks/nearest.ts';
import { type BuildContext, emitHashed, type ProjectFile } from './context.ts';
import { refuseComponentFile } from './frameworks.ts';

export const isScript = (path: string) => /\.(m?[jt]s|[jt]sx)$/i.test(path);
export const isPage = (path: string) => /\.html?$/i.test(path);
export const isJson = (path: string) => /\.json$/i.test(path);
export const isStylesheet = (path: string) => /\.css$/i.test(path);

/** Nothing may bring these into a site. */
export const isPrivate = (path: string) => isEnvFile(path) || path === backendFile;

/** The only kinds of file that are served from outside `public/`, and only when something refers to them. */
export const isMedia = (path: string) =>
  /\.(a?png|jpe?g|gif|svg|ico|cur|bmp|webp|avif|woff2?|[ot]tf|eot|mp[34]|m4a|mov|webm|ogg|opus|wav|flac|aac|vtt|pdf|webmanifest)$/i.test(
    path,
  );

/** An address that the browser handles by itself: another site, `data:`, or a fragment of the page. */
export const isExternal = (url: string) => /^(?!file:)([a-z][a-z\d+.-]+:|\/\/|#|$)/i.test(url);

type Project = Pick<BuildContext, 'files' | 'aliases'>;

const isPath = (specifier: string) => /^(\.\.?(\/|$)|\/)/.test(specifier);

/** Whether an import names a file of the project, directly or through an alias, and not a package. */
export function isProjectPath(project: Project, specifier: string): boolean {
  return isPath(specifier) || specifier.startsWith('@/') || unalias(project, specifier) !== undefined;
}

/** The path from the top of the project, with a leading slash, that the aliases give a specifier. */
export function unalias({ files, aliases }: Project, specifier: string): string | undefined {
  if (isPath(specifier)) return undefined;
  const exists = (path: string) => spellImport(posix.normalize(path)).some((name) => files.has(name));
  let missing: string | undefined;
  for (const alias of aliases) {
    const paths = applyAlias(alias, specifier);
    const found = paths.find(exists);
    if (found !== undefined) return `/${found}`;
    // A pattern as wide as `*` also matches packages, so it claims only the files that it finds.
    if (!alias.except) missing ??= paths[0];
  }
  const isDefault = specifier.startsWith('@/') && exists(`src${specifier.slice(1)}`);
  return missing === undefined || isDefault ? undefined : `/${missing}`;
}

export type Resolution =
  | { kind: 'file'; file: ProjectFile }
  | { kind: 'public'; url: string }
  | { kind: 'missing' | 'refused'; message: string };

/** The path in the project that a reference names, or nothing if it leaves the project. */
export function projectPath(reference: string, importer: string): string | undefined {
  if (/^(file|[a-z]):/i.test(reference)) return undefined;
  const rooted = reference.replaceAll('\\', '/').replace(/^@\//, '/src/');
  const path = posix.join(rooted.startsWith('/') ? '.' : posix.dirname(importer), rooted);
  return path === '..' || path.startsWith('../') ? undefined : path;
}

export const addressOf = (path: string) =>
  `/${path.split('/').map(encodeURIComponent).join('/').replaceAll("'", '%27')}`;

export function leavesProject(reference: string): string {
  return `"${reference}" is outside the project. Add the file to the project, and refer to it there.`;
}

function resolvePath(
  files: Tree,
  reference: string,
  importer: string,
  spell: (path: string) => string[],
  meant = reference,
): Resolution {
  const named = projectPath(meant, importer);
  if (named === undefined) return { kind: 'refused', message: leavesProject(reference) };
  for (const path of spell(named)) {
    const ref = files.get(path);
    if (!ref) continue;
    const foreign = refuseComponentFile(path);
    if (foreign) return { kind: 'refused', message: foreign };
    if (!isPrivate(path)) return { kind: 'file', file: { path, ...ref } };
    return {
      kind: 'refused',
      message: `${path} is private, and using it here would show it to every visitor. Put the values that may be public in a source file.`,
    };
  }
  if (files.has(`public/${named}`) && !isEnvFile(named)) return { kind: 'public', url: addressOf(named) };
  return {
    kind: 'missing',
    // Made when asked for, since many a missing address is no problem.
    get message() {
      const nearest = nearestFiles(named, [...files.keys()]);
      const hint = nearest.length > 0 ? ` The nearest: ${nearest.join(', ')}.` : '';
      return `"${reference}" was not found: the project has no ${named}.${hint} Create that file, or correct the path, minding capitals.`;
    },
  };
}

const extensions = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json'];

/** The files that an import of this path may mean, in the order in which they are tried. */
export function spellImport(path: string): string[] {
  const folder = /^\.\/?$/.test(path) ? '' : path.replace(/\/?$/, '/');
  return [
    path,
    path.replace(/\.(m?)js(x?)$/, '.$1ts$2'),
    path.replace(/\.js$/, '.tsx'),
    ...extensions.map((extension) => path + extension),
    ...extensions.map((extension) => `${folder}index${extension}`),
  ];
}

export function resolveImport(project: Project, specifier: string, importer: string): Resolution {
  return resolvePath(project.files, specifier, importer, spellImport, unalias(project, specifier));
}

/** An address less its query and fragment. */
export const withoutEnding = (url: string) => url.replace(/[?#].*/s, '');

const pathOfUrl = (url: string) => decodeUrl(withoutEnding(url));

/** Resolves an address in HTML or CSS, where names are percent-encoded and may end in a query or a fragment. */
export function resolveUrl(files: Tree, url: string, importer: string): Resolution {
  return resolvePath(files, pathOfUrl(url), importer, (path) => [path, `${path}.css`]);
}

/** The file outside public/ that a link leads to, where a page may be named by its folder or without `.html`. */
export function resolveLink(files: Tree, url: string, importer: string): ProjectFile | undefined {
  const spell = (path: string) =>
    files.has(`public/${path}`) ? [] : [path, `${path.replace(/\/$/, '')}.html`, posix.join(path, 'index.html')];
  const reference = pathOfUrl(url);
  const found = reference ? resolvePath(files, reference, importer, spell) : undefined;
  return found?.kind === 'file' ? found.file : undefined;
}

/** The address at which the site serves an image, a font or the like. */
export function serveUrl(
  context: BuildContext,
  url: string,
  importer: string,
  mayServe = isMedia,
): Exclude<Resolution, { kind: 'file' }> {
  const found = resolveUrl(context.files, url, importer);
  const ending = url.replace(/^[^?#]*/, '');
  if (found.kind === 'public') return { kind: 'public', url: found.url + ending };
  if (found.kind !== 'file') return found;
  const { path } = found.file;
  if (mayServe(path)) return { kind: 'public', url: emitHashed(context, path, found.file) + ending };
  return {
    kind: 'refused',
    message: `${path} is not an image, a font or a media file, so it is not served. Move it to public/ if visitors may read it.`,
  };
}
