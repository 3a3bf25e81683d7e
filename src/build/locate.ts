import type { Frame } from '../core/problem.ts';
import { createContext } from './context.ts';
import type { Place } from './problems.ts';
import { traceModule } from './scripts/compile.ts';
import type { Graph } from './scripts/graph.ts';
import { definitionHead } from './scripts/link.ts';
import { assembleSite } from './site.ts';
import type { BuildInput } from './types.ts';

/** Builds keep no source maps. The same files always give the same site, so a map is made when a frame needs it. */
export async function locateFrames(input: BuildInput, frames: Frame[], cacheDir: string) {
  const context = createContext(input);
  const graph = await assembleSite(context, cacheDir);
  const tracers = new Map<string, ReturnType<typeof traceModule>>();

  async function locate({ path, line, column }: Frame): Promise<Place | undefined> {
    const sitePath = path.replace(/^\//, '');
    const hash = context.site.get(sitePath)?.hash;
    if (!hash || !graph) return undefined;
    const content = context.generated.get(hash);
    if (!content) {
      const copies = [...input.files].filter(([, ref]) => ref.hash === hash).map(([source]) => source);
      const source = copies.find((copy) => copy === `public/${sitePath}`) ?? copies[0];
      return source === undefined ? undefined : { path: source, line };
    }
    const found = moduleAt(graph, new TextDecoder().decode(content), line, column);
    if (!found) return undefined;
    const { node, offset } = found;
    const tracer =
      tracers.get(node.id) ?? node.source().then((source) => traceModule(source, node.language, node.unused));
    tracers.set(node.id, tracer);
    const sourceLine = (await tracer)(offset);
    return sourceLine === undefined ? undefined : { path: node.path, line: sourceLine };
  }

  return Promise.all(frames.map(locate));
}

function moduleAt(graph: Graph, script: string, line: number, column: number) {
  const lineStart = [0, ...Array.from(script.matchAll(/[\n\u2028\u2029]/g), ({ index }) => index + 1)][line - 1];
  if (lineStart === undefined) return undefined;
  for (const node of graph.nodes.values()) {
    if (node.kind !== 'script') continue;
    const head = `\n${definitionHead(node.id)}`;
    const start = script.indexOf(head + node.module.code);
    const offset = lineStart + column - 1 - start - head.length;
    if (start >= 0 && offset >= 0 && offset < node.module.code.length) return { node, offset };
  }
  return undefined;
}
