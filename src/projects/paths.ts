import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Tree } from '../core/tree.ts';

/** The one spelling under which a file is kept: `./src/a.ts`, `/src/a.ts` and `src\a.ts` are all `src/a.ts`. */
export function normalizePath(given: string): string {
  const refuse = (why: string) => new Refusal('invalid_input', `The path ${quote(given)} ${why}.`);
  const parts = given
    .trim()
    .normalize('NFC')
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.');
  const path = parts.join('/');
  const example = 'give one inside the project, such as src/App.tsx';

  if (parts.length === 0 || /[\\/]\.?\s*$/.test(given)) throw refuse(`names no file: ${example}`);
  if (parts.includes('..') || /^[a-z]:/i.test(path)) throw refuse(`leaves the project: ${example}`);
  if (/\p{Cc}/u.test(path)) throw refuse('has a control character: remove it');
  if (path !== path.trimStart()) throw refuse('has a first name that starts with a space: remove the space');
  if (path.length > limits.pathCharacters) throw refuse(`is over ${limits.pathCharacters} characters: shorten it`);
  if (parts.some((part) => /^(\.git|node_modules)$/i.test(part))) {
    throw refuse('is inside .git or node_modules, which a project does not keep: choose another folder');
  }
  return path;
}

/**
 * Refuses new paths that could not be written to every file system beside the others:
 * a spelling that differs only by case, or a name that is both a file and a folder.
 */
export function refuseClashes(tree: Tree, newPaths: readonly string[]): void {
  if (newPaths.length === 0) return;
  const taken = new Map<string, { spelling: string; isFolder: boolean }>();
  const isNew = new Set(newPaths);

  for (const path of [...tree.keys().filter((path) => !isNew.has(path)), ...newPaths]) {
    let spelling = '';
    for (const part of path.split('/')) {
      spelling += spelling ? `/${part}` : part;
      const isFolder = spelling !== path;
      const other = taken.get(spelling.toLowerCase());
      if (!other) taken.set(spelling.toLowerCase(), { spelling, isFolder });
      else if (isNew.has(path) && (other.spelling !== spelling || other.isFolder !== isFolder)) {
        const why =
          other.isFolder === isFolder
            ? `differs from ${quote(other.spelling)} only by case: use that spelling or another name`
            : `clashes with the ${other.isFolder ? 'folder' : 'file'} ${quote(other.spelling)}: choose another name`;
        throw new Refusal('change_refused', `The path ${quote(path)} ${why}.`);
      }
    }
  }
}

const isInFolder = (folder: string) => (path: string) => path.startsWith(`${folder}/`);

/** A path copied from an import would make a folder named `@`, which no import reaches. */
export function refuseAlias(before: Tree, newPaths: readonly string[]): void {
  const path = newPaths.find(isInFolder('@'));
  if (path === undefined || before.keys().some(isInFolder('@'))) return;
  throw new Refusal(
    'change_refused',
    `The path ${quote(path)} starts with an alias that only imports know: give the real one, such as ${quote(`src${path.slice(1)}`)}.`,
  );
}

export function noSuchFile(path: string, tree: Tree): Refusal {
  const inside = tree.keys().find(isInFolder(path));
  if (inside) return new Refusal('not_found', `${quote(path)} is a folder: name each file, such as ${quote(inside)}.`);
  const stem = (file: string) => file.toLowerCase().replace(/^.*\/|\.[^./]*$/g, '');
  const alike = [
    ...tree
      .keys()
      .filter((other) => stem(other) === stem(path))
      .take(3),
  ];
  const next = alike.length > 0 ? `did you mean ${alike.map(quote).join(' or ')}?` : 'list_files shows what there is.';
  return new Refusal('not_found', `There is no file ${quote(path)}: ${next}`);
}
