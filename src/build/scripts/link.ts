import { posix } from 'node:path';
import { type BuildContext, emitHashed, outputOf } from '../context.ts';
import { builtInEnv } from '../env.ts';
import type { PackageUrls } from '../packages/bundle.ts';
import type { ChunkPlan } from './chunks.ts';
import { minifyFunction } from './compile.ts';
import { starExports } from './exports.ts';
import type { Graph } from './graph.ts';
import { runModules } from './runtime.ts';

export interface LinkedScripts {
  entry: string;
  preloads: string[];
  styles: string[];
}

const json = JSON.stringify;
let runtime: string | undefined;

/** Joins compiled modules into files. Only the entry names other files, so a change renames it and one chunk. */
export async function linkScripts(
  context: BuildContext,
  graph: Graph,
  plan: ChunkPlan,
  packages: PackageUrls,
  styleUrls: ReadonlyMap<string, string>,
): Promise<LinkedScripts> {
  runtime ??= await minifyFunction(runModules.toString());
  const urlOf = new Map([...styleUrls, ...packages.lazy]);
  for (const ids of plan.chunks) {
    const chunk = outputOf(`export default{\n${definitions(graph, ids)}}\n`);
    const url = emitHashed(context, `${posix.parse(ids.at(-1) ?? '').name}.js`, chunk);
    for (const id of ids) urlOf.set(id, url);
  }

  const indexes = new Map<string, number>();
  const indexOf = (url: string) => indexes.get(url) ?? indexes.set(url, indexes.size).size - 1;
  const filesOf = (ids: string[]) => [...new Set(ids.flatMap((id) => urlOf.get(id) ?? []))];
  const later = filesOf(plan.afterPrelude);
  const stages = [...(plan.prelude.length > 0 ? [[[], plan.prelude]] : []), [later.map(indexOf), graph.entries]];
  const lazyFiles = Object.fromEntries([...plan.lazy].map(([target, needs]) => [target, filesOf(needs).map(indexOf)]));

  // The one name declared here is seen by every module, so it is one that no app uses as a global.
  const [header, spread] = packages.eager
    ? [`import __packages from${json(packages.eager)};`, '...__packages,']
    : ['', ''];
  const parameters = [
    `{${spread}\n${definitions(graph, plan.eager)}}`,
    json(stages),
    json(lazyFiles),
    json([...indexes.keys()]),
    `{url:import.meta.url,env:${json(envOf(context, graph, [...plan.eager, ...plan.chunks.flat()]))}}`,
    'url=>import(url)',
  ];
  return {
    entry: emitHashed(context, 'index.js', outputOf(`${header}(${runtime})(${parameters})\n`)),
    preloads: [...packages.preloads, ...later],
    styles: [...plan.eager].flatMap((id) => styleUrls.get(id) ?? []),
  };
}

/** Values are added here and not by the compiler, so they are in no cache, and only those that the code reads are sent. */
function envOf(context: BuildContext, graph: Graph, ids: string[]): object {
  const names = new Set<string | undefined>();
  for (const id of ids) {
    const node = graph.nodes.get(id);
    if (node?.kind === 'script') for (const name of node.module.envNames) names.add(name);
  }
  const values = Object.entries({ ...context.env, ...builtInEnv });
  return Object.fromEntries(values.filter(([name]) => names.has(name) || names.has(undefined)));
}

export const definitionHead = (id: string) => `${json(id)}:[`;

/** Each module starts a line with its path, so a position in a browser's stack trace leads to one compiled module. */
function definitions(graph: Graph, ids: Iterable<string>): string {
  let text = '';
  for (const id of ids) {
    const node = graph.nodes.get(id);
    if (node?.kind !== 'script') continue;
    const links = [node.imports, node.lazyImports, starExports(graph, node)];
    while (links.length > 1 && links.at(-1)?.length === 0) links.pop();
    text += `${definitionHead(id)}${node.module.code},${json(links).slice(1)},\n`;
  }
  return text;
}
