import { posix } from 'node:path';
import { type BuildContext, emitHashed, outputOf } from '../context.ts';
import { bundlePackages } from '../packages/bundle.ts';
import { planChunks } from './chunks.ts';
import { packageUses } from './exports.ts';
import { codeSource, type ImportMode, type ScriptSource, textSource } from './file-modules.ts';
import type { Graph } from './graph.ts';
import { linkScripts } from './link.ts';

const json = JSON.stringify;

/** Works as a classic script and as a module. Messages that come while the entry loads are held back for it. */
const starter = (entry: string) =>
  `{let held=[],types=["message","connect"],hold=e=>{e.stopImmediatePropagation();held.push(e)};` +
  `for(let t of types)addEventListener(t,hold);import(${json(entry)}).then(()=>setTimeout(()=>{` +
  `for(let t of types)removeEventListener(t,hold);for(let e of held)dispatchEvent(new MessageEvent(e.type,e))}),reportError)}\n`;

/** Builds the graph's one entry as a worker, and returns its address. */
export async function buildWorker(context: BuildContext, graph: Graph, name: string, cacheDir: string) {
  const plan = planChunks(graph);
  const packages = await bundlePackages(context, packageUses(graph, plan.eager), cacheDir);
  if (!packages) return '';
  const { entry } = await linkScripts(context, graph, plan, packages, new Map());
  return emitHashed(context, `${posix.parse(name).name}.js`, outputOf(starter(entry)));
}

export function workerSource(url: string, mode: ImportMode): ScriptSource {
  if (mode === 'worker-url') return textSource(url);
  const type = mode === 'worker' ? 'Worker' : 'SharedWorker';
  return codeSource(`export default function (options) { return new ${type}(${json(url)}, { name: options?.name }) }`);
}
