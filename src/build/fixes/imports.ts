import MagicString from 'magic-string';
import { type ImportDeclaration, parseSync } from 'oxc-parser';
import type { BuildContext } from '../context.ts';
import { locator } from '../problems.ts';
import { isProjectPath, resolveImport } from '../resolve.ts';
import { declaringModule } from '../scripts/exports.ts';
import { splitQuery } from '../scripts/file-modules.ts';
import type { Graph, ScriptNode } from '../scripts/graph.ts';
import { correctCase } from './letter-case.ts';

export interface Rewrite {
  text: string;
  line: number;
  message: string;
}

type Specifier = ImportDeclaration['specifiers'][number];

/** Corrects the capitals of a file's import paths, and its mix-ups of default and named imports. */
export function rewriteImports(
  context: BuildContext,
  graph: Graph,
  node: ScriptNode,
  source: string,
): Rewrite | undefined {
  const { program, module } = parseSync(`module.${node.language}`, source, { sourceType: 'module' });
  const output = new MagicString(source);
  const notes: { start: number; note: string }[] = [];

  const paths = [
    ...module.staticImports,
    ...module.staticExports.flatMap(({ entries }) => entries),
    ...module.dynamicImports,
  ].flatMap(({ moduleRequest }) => moduleRequest ?? []);
  for (const [start, end] of new Map(paths.map(({ start, end }) => [start + 1, end - 1]))) {
    const { path: specifier, query } = splitQuery(source.slice(start, end));
    if (!isProjectPath(context, specifier) || resolveImport(context, specifier, node.path).kind !== 'missing') continue;
    const corrected = correctCase(context, specifier, node.path);
    if (!corrected) continue;
    output.update(start, end, corrected + query);
    notes.push({ start, note: `Changed the import "${specifier}" to "${corrected}", as the file is spelled.` });
  }

  for (const statement of program.body) {
    if (statement.type !== 'ImportDeclaration') continue;
    const index = node.module.requests.findIndex(({ specifier }) => specifier === statement.source.value);
    const target = graph.nodes.get(node.imports[index] ?? '');
    if (target?.kind !== 'script' || target.language === 'json' || statement.importKind === 'type') continue;
    // A name that is only used as a type is not among these, and may well be exported as one.
    const used = node.module.requests[index]?.names.map(({ name }) => name) ?? [];
    const has = (name: string) => declaringModule(graph, target.id, name) !== undefined;
    const fallback = target.module.exports.get('default');
    for (const specifier of statement.specifiers) {
      const name = importedName(specifier);
      if (name === undefined || !used.includes(name) || has(name)) continue;
      const local = specifier.local.name;
      const note = (kind: string) =>
        notes.push({ start: specifier.start, note: `Made ${local} a ${kind} import, as ${target.path} exports it.` });
      if (specifier.type === 'ImportDefaultSpecifier') {
        if (has(local) && makeNamed(output, statement, specifier)) note('named');
      } else if (fallback?.request === undefined && fallback?.name === name) {
        makeDefault(output, statement, specifier);
        note('default');
      }
    }
  }

  const [first] = notes.sort((a, b) => a.start - b.start);
  const message = [...new Set(notes.map(({ note }) => note))].join(' ');
  return first && { text: output.toString(), line: locator(source)(first.start).line, message };
}

function importedName(specifier: Specifier): string | undefined {
  if (specifier.type !== 'ImportSpecifier') return specifier.type === 'ImportDefaultSpecifier' ? 'default' : undefined;
  const { imported, importKind } = specifier;
  return importKind !== 'type' && imported.type === 'Identifier' ? imported.name : undefined;
}

function makeNamed(output: MagicString, { specifiers, source }: ImportDeclaration, { start, end, local }: Specifier) {
  const following = output.original.slice(end, source.start);
  const brace = /^\s*,\s*\{/.exec(following)?.[0];
  if (brace) return output.update(start, end + brace.length, `{ ${local.name},`);
  return specifiers.length === 1 && !following.includes('{') && output.update(start, end, `{ ${local.name} }`);
}

function makeDefault(output: MagicString, statement: ImportDeclaration, { start, end, local }: Specifier): void {
  const before = /^import\s*\{\s*$/.exec(output.original.slice(statement.start, start));
  const after = /^[\s,]*\}\s*/.exec(output.original.slice(end));
  if (before && after) output.update(statement.start, end + after[0].length, `import ${local.name} `);
  else output.update(start, end, `default as ${local.name}`);
}
