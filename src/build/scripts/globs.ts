import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { BuildContext } from '../context.ts';
import { isJson, isPrivate, isProjectPath, isScript, leavesProject, projectPath, unalias } from '../resolve.ts';
import { isImportable } from './file-modules.ts';
import type { Form } from './forms.ts';

const json = JSON.stringify;

/** The files that a pattern may match. */
function* filesUnder({ files }: BuildContext, folder: string, importer: string): Generator<string> {
  for (const path of files.keys()) if (path.startsWith(folder) && path !== importer && !isPrivate(path)) yield path;
}

/** A folder as code names it, as a path in the project that is empty or ends in a slash. */
function folderOf(context: BuildContext, named: string, importer: string): string | undefined {
  // An alias is found by a path inside it.
  const inside = `${named}_`;
  return projectPath(unalias(context, inside) ?? inside, importer)?.slice(0, -1);
}

/** The code of a module whose default export gives what `import.meta.glob` does. */
export function globModule(
  context: BuildContext,
  { patterns, eager, name, query, base }: Extract<Form, { kind: 'glob' }>,
  importer: string,
): string | { message: string } {
  const from = base === undefined ? importer : projectPath(`${base}/_`, importer);
  if (from === undefined) return { message: leavesProject(`${base}`) };
  const [wanted, unwanted] = [new Set<string>(), new Set<string>()];
  for (const pattern of patterns) {
    const glob = pattern.replace(/^!/, '');
    const named = /^[^*?[\]{}()]*\//.exec(glob)?.[0] ?? '';
    if (!glob.startsWith('**') && !isProjectPath(context, `${named}_`))
      return { message: `The pattern "${pattern}" names no folder of the project. Start it with "./" or "/".` };
    const folder = named ? folderOf(context, named, from) : '';
    if (folder === undefined) return { message: leavesProject(pattern) };
    const matches = picomatch(glob.slice(named.length) || '/');
    for (const path of filesUnder(context, folder, importer))
      if (matches(path.slice(folder.length))) (glob === pattern ? wanted : unwanted).add(path);
  }

  const isRelative = base !== undefined || patterns.every((pattern) => /^[.!]/.test(pattern));
  const keyOf = (path: string) =>
    isRelative ? posix.relative(`/${posix.dirname(from)}`, `/${path}`).replace(/^(?!\.\.\/)/, './') : `/${path}`;
  const imports: string[] = [];
  const fields = [...wanted.difference(unwanted)].sort().map((path, index) => {
    const specifier = json(`/${path}${query}`);
    const picked = name === undefined ? '' : `.then((module) => module[${json(name)}])`;
    if (eager) imports.push(`import ${name ? `{ ${json(name)} as m${index} }` : `* as m${index}`} from ${specifier};`);
    return `${json(keyOf(path))}: ${eager ? `m${index}` : `() => import(${specifier})${picked}`}`;
  });
  return `${imports.join('')} export default function () { return {${fields}} }`;
}

/** The code of a module whose default export takes a computed path. What no file matches is left to the browser. */
export function computedModule(
  context: BuildContext,
  { kind, texts }: Extract<Form, { texts: string[] }>,
  importer: string,
): string {
  const isUrl = kind === 'computed-url';
  const named = texts[0]?.replace(/[^/]*$/, '') ?? '';
  const folder = isUrl || isProjectPath(context, `${named}_`) ? folderOf(context, named, importer) : undefined;
  // As in Vite, a variable stands for part of one name and never for a folder with it.
  const pattern = new RegExp(`^${texts.map((text) => text.replace(/\W/g, '\\$&')).join('[^/]*')}$`);
  const matches = [...(folder === undefined ? [] : filesUnder(context, folder, importer))].sort().flatMap((path) => {
    // A path that may be anything in a folder must not publish the sources there.
    const isSource = (isScript(path) || isJson(path)) && texts.at(-1) === '';
    if (/(^|\/)\./.test(path) || (isUrl ? isSource : !isImportable(path))) return [];
    const key = named + path.slice(folder?.length);
    const keys = !isUrl && isScript(path) ? [key, key.replace(/\.\w+$/, '')] : [key];
    return keys.filter((text) => pattern.test(text)).map((text) => ({ key: json(text), path }));
  });
  const imports = isUrl ? matches.map(({ path }, index) => `import u${index} from ${json(`/${path}?url`)};`) : [];
  const cases = matches.map(
    ({ key, path }, index) => `case ${key}: return ${isUrl ? `u${index}` : `import(${json(`/${path}`)})`};`,
  );
  const otherwise = isUrl ? 'path' : 'import(path)';
  return `${imports.join('')} export default function (path) { switch (path) {${cases.join('')}} return ${otherwise} }`;
}
