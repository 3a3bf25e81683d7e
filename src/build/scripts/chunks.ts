import type { Graph, ScriptNode } from './graph.ts';

export interface ChunkPlan {
  /** What the page loads at once, in the order in which it runs. */
  eager: Set<string>;
  /** The modules up to the last polyfill, and the packages that must wait for them. Both are empty in most apps. */
  prelude: string[];
  afterPrelude: string[];
  /** For each target of `import()`, what it needs beyond that. */
  lazy: Map<string, string[]>;
  /** The app's lazy modules, grouped by the targets that need them, so none is sent twice or without need. */
  chunks: string[][];
}

export function planChunks(graph: Graph): ChunkPlan {
  const targets = new Set<string>();

  function reach(roots: string[], loaded: ReadonlySet<string>): string[] {
    const seen = new Set<string>();
    const order: string[] = [];
    const visit = (id: string | undefined) => {
      if (id === undefined || seen.has(id) || loaded.has(id)) return;
      seen.add(id);
      const node = graph.nodes.get(id);
      if (node?.kind === 'script') {
        node.imports.forEach(visit);
        for (const target of node.lazyImports) if (target !== undefined) targets.add(target);
      }
      order.push(id);
    };
    roots.forEach(visit);
    return order;
  }

  const eager = new Set(reach(graph.entries, new Set()));
  const lazy = new Map<string, string[]>();
  const neededBy = new Map<string, string>();
  for (const target of targets) {
    const needs = reach([target], eager);
    lazy.set(target, needs);
    for (const id of needs)
      if (graph.nodes.get(id)?.kind === 'script') neededBy.set(id, `${neededBy.get(id) ?? ''} ${lazy.size}`);
  }
  const chunks = [...Map.groupBy(neededBy.keys(), (id) => neededBy.get(id)).values()];

  const prelude = preludeOf(graph);
  const early = prelude.length > 0 ? new Set(reach(prelude, new Set())) : eager;
  const afterPrelude = [...eager.difference(early)].filter((id) => graph.nodes.get(id)?.kind === 'package');
  for (const id of afterPrelude) eager.delete(id);
  return { eager, prelude: afterPrelude.length > 0 ? prelude : [], afterPrelude, lazy, chunks };
}

/** What has run by the end of the last polyfill: a module that exports nothing and changes a global. */
function preludeOf(graph: Graph): string[] {
  const isPolyfill = ({ module }: ScriptNode) => module.exports.size === 0 && module.globals?.patches;
  const seen = new Set<string>();
  const finished: string[] = [];
  let prelude: string[] = [];
  let last: string[] = [];
  const visit = (id: string | undefined) => {
    const node = graph.nodes.get(id ?? '');
    if (!node || seen.has(node.id)) return;
    seen.add(node.id);
    // A polyfill counts once a package follows it.
    if (node.kind === 'package') prelude = last;
    const before = finished.length;
    if (node.kind === 'script') node.imports.forEach(visit);
    finished.splice(before, Infinity, node.id);
    if (node.kind === 'script' && isPolyfill(node)) last = [...finished];
  };
  graph.entries.forEach(visit);
  return prelude;
}

/** Every id that the entries lead to, at once or later. */
export function reachable({ entries, nodes }: Graph): Set<string> {
  const ids = new Set(entries);
  for (const id of ids) {
    const node = nodes.get(id);
    if (node?.kind !== 'script') continue;
    for (const next of [...node.imports, ...node.lazyImports]) if (next !== undefined) ids.add(next);
  }
  return ids;
}
