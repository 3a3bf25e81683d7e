import type { Graph, ScriptNode } from './graph.ts';
import type { ImportUse } from './wrap.ts';

/** For each module, the exports that nothing which runs can reach. */
export function unusedExports(graph: Graph, roots: string[]): Map<ScriptNode, string[]> {
  const used = new Map<ScriptNode, Set<string | undefined>>();
  const work: [id: string | undefined, name?: string][] = roots.map((id) => [id]);
  const follow = (node: ScriptNode, uses: ImportUse[]) => {
    for (const [request, name] of uses) work.push([node.imports[request], name]);
  };
  for (const node of graph.nodes.values()) {
    if (node.kind !== 'script') continue;
    used.set(node, new Set());
    follow(node, node.module.effectUses);
    for (const id of node.lazyImports) work.push([id]);
  }

  for (const [id, name] of work) {
    const node = graph.nodes.get(id ?? '');
    const names = node?.kind === 'script' && used.get(node);
    if (!names || names.has(name)) continue;
    names.add(name);
    const { exportUses, requests } = node.module;
    const own = name === undefined ? undefined : exportUses.get(name);
    if (own) {
      follow(node, own);
      continue;
    }
    const stars = node.imports.filter((_, index) => requests[index]?.star);
    for (const star of stars) work.push([star, name]);
    // A name that is missing may be a slip for any other, whose problems are then found in the same build.
    if (name === undefined || stars.length === 0) for (const other of exportUses.keys()) work.push([id, other]);
  }

  const unused = new Map<ScriptNode, string[]>();
  for (const [node, names] of used) {
    const rest = [...node.module.exportUses.keys()].filter((name) => !names.has(name));
    if (rest.length > 0) unused.set(node, rest);
  }
  return unused;
}
