import type { Graph } from './graph.ts';

export interface ChunkPlan {
  /** What the page loads at once, in the order in which it runs. */
  eager: Set<string>;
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
  return { eager, lazy, chunks: [...Map.groupBy(neededBy.keys(), (id) => neededBy.get(id)).values()] };
}
