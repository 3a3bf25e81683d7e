import { type BuildContext, outputOf } from '../context.ts';
import type { Graph } from '../scripts/graph.ts';
import type { Fix } from '../types.ts';
import { type Rewrite, rewriteImports } from './imports.ts';
import { checkManifest, manifestPath } from './manifest.ts';

/** Only scripts that have a problem are parsed again. */
export async function findFixes(context: BuildContext, graph: Graph): Promise<Fix[]> {
  const rewrites = new Map<string, Rewrite | undefined>();
  for (const path of new Set(context.problems.map((problem) => problem.path).sort())) {
    const node = graph.nodes.get(`/${path}`);
    if (node?.kind === 'script' && node.language !== 'json' && node.module.faults.length === 0)
      rewrites.set(path, rewriteImports(context, graph, node, await node.source()));
  }
  rewrites.set(manifestPath, await checkManifest(context));

  const fixes: Fix[] = [...context.supplied]
    .filter(([path]) => graph.nodes.has(`/${path}`))
    .map(([path, content]) => ({
      path,
      line: 1,
      message: 'Added from the starter, since the app imports it.',
      content,
    }));
  for (const [path, rewrite] of rewrites) {
    const ref = context.files.get(path);
    if (!rewrite || !ref || context.supplied.has(path)) continue;
    // Decoding drops a byte-order mark and spoils what is not UTF-8. A file that cannot be put back is left alone.
    const original = await context.text(ref);
    const mark = ['', '\uFEFF'].find((start) => outputOf(start + original).hash === ref.hash);
    if (mark !== undefined)
      fixes.push({ path, line: rewrite.line, message: rewrite.message, content: mark + rewrite.text });
  }
  return fixes;
}
