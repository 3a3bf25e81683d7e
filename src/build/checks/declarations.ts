import { type Node, parseSync } from 'oxc-parser';
import { createCache } from '../cache.ts';
import type { BuildContext } from '../context.ts';
import { isScript } from '../resolve.ts';
import { languageOf } from '../scripts/compile.ts';

interface Declarations {
  /** Values that it exports by name. */
  exports: string[];
  /** Absent without a default export, and empty when that has no name. */
  defaultName?: string;
  /** Names that types promise for this file, and for every file. */
  ambient: string[];
  global: string[];
}

export type FileDeclarations = Declarations & { path: string };

const cache = createCache<Declarations>(8);
const largestRead = 512 * 1024;

/** Covers the files that nothing imports too: type declarations, and the page whose import was forgotten. */
export function readDeclarations(context: BuildContext): Promise<FileDeclarations[]> {
  const scripts = [...context.files].filter(
    ([path, { bytes }]) => isScript(path) && !path.startsWith('public/') && bytes <= largestRead,
  );
  return Promise.all(
    scripts.map(async ([path, ref]) => {
      const extension = /\.d\.m?ts$/.test(path) ? 'd.ts' : languageOf(path);
      const read = async () => declarationsOf(await context.text(ref), extension);
      return { path, ...(await cache(`${extension} ${ref.hash}`, read)) };
    }),
  );
}

function declarationsOf(source: string, extension: string): Declarations {
  const parsed = parseSync(`module.${extension}`, source);
  const onlyTypes = extension === 'd.ts';
  const found: Declarations = { exports: [], ambient: [], global: [] };
  for (const { exportName, localName, isType } of parsed.module.staticExports.flatMap(({ entries }) => entries)) {
    if (isType || onlyTypes) continue;
    if (exportName.kind === 'Default') found.defaultName = localName.name ?? '';
    else if (exportName.name) found.exports.push(exportName.name);
  }
  if (!onlyTypes && !source.includes('declare')) return found;
  for (const node of parsed.program.body) {
    if (onlyTypes || (node.type === 'TSModuleDeclaration' && node.kind === 'global'))
      found.global.push(...namesIn(node));
    else if ('declare' in node && node.declare) found.ambient.push(...namesIn(node));
  }
  return found;
}

function namesIn(node: Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'TSQualifiedName') return namesIn(node.left);
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node.type === 'TSModuleDeclaration' && node.kind === 'global') return node.body?.body.flatMap(namesIn) ?? [];
  if (node.type === 'TSInterfaceDeclaration')
    return node.id.name === 'Window'
      ? node.body.body.flatMap((field) => ('key' in field ? namesIn(field.key) : []))
      : [];
  return node.type !== 'TSTypeAliasDeclaration' && 'id' in node && node.id ? namesIn(node.id) : [];
}
