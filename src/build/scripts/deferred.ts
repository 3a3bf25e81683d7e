import { posix } from 'node:path';
import { refOf } from '../../core/tree.ts';
import { type BuildContext, emitHashed } from '../context.ts';
import { listExports } from '../packages/exports.ts';
import { readPackageFile } from '../packages/files.ts';
import type { PackageImport } from '../packages/installed.ts';
import { openPackages } from '../packages/open.ts';
import type { Place } from '../problems.ts';
import { isJson, isStylesheet } from '../resolve.ts';
import type { StyleSource } from '../styles/sources.ts';
import { buildStylesheet } from '../styles/stylesheet.ts';
import { reachable } from './chunks.ts';
import { fileSource, type ImportMode, isAsset, type ScriptSource, textSource } from './file-modules.ts';
import type { Graph } from './graph.ts';
import { buildWorker, workerSource } from './workers.ts';

interface PackageRequest {
  id: string;
  specifier: string;
  mode: ImportMode;
  place: Place;
}

/** Imports whose nodes can only be made once all of the app's own modules are known. */
export interface Deferred {
  packages: PackageRequest[];
  /** Stylesheets that are imported for their text or their address. */
  styleTexts: { id: string; path: string; mode: ImportMode; source: StyleSource }[];
  workers: Map<string, { entry: string; name: string; mode: ImportMode; place: Place }>;
}

interface Walk {
  context: BuildContext;
  graph: Graph;
  deferred: Deferred;
  cacheDir: string;
  compileNode(id: string, path: string, script: ScriptSource): Promise<void>;
}

export async function addPackages(walk: Walk): Promise<void> {
  const { context, deferred } = walk;
  const opened = await openPackages(context, [...new Set(deferred.packages.map(({ specifier }) => specifier))]);
  for (const requests of Map.groupBy(deferred.packages, ({ id }) => id).values()) {
    const request = requests[0] as PackageRequest;
    const found = opened.get(request.specifier);
    if (!found) continue;
    const message = 'message' in found ? found.message : await addPackage(walk, request, found);
    if (message) for (const { place } of requests) context.problems.push({ ...place, message });
  }
}

/** Returns what is wrong, if anything. */
async function addPackage(walk: Walk, request: PackageRequest, source: PackageImport): Promise<string | undefined> {
  const { context, graph, deferred, cacheDir } = walk;
  const { id, specifier, mode, place } = request;
  context.packages.add(source.name);
  if (mode === 'module' && ![isStylesheet, isAsset, isJson].some((is) => is(specifier))) {
    const exports = await listExports(source, cacheDir);
    if (exports.names) return void graph.nodes.set(id, { kind: 'package', id, source, exports });
  }
  const file = isStylesheet(specifier) && mode !== 'raw' ? undefined : await readPackageFile(source);
  if (isStylesheet(file?.path ?? specifier) && mode !== 'raw') {
    const sheet = { ...place, text: `@import ${JSON.stringify(specifier)};` };
    const name = posix.basename(file?.path ?? specifier);
    if (mode === 'module') graph.nodes.set(id, { kind: 'stylesheet', id, name, source: sheet });
    else deferred.styleTexts.push({ id, path: name, mode, source: sheet });
    return undefined;
  }
  const isData = file && (mode !== 'module' || isAsset(file.path) || isJson(file.path));
  const script = isData && fileSource(context, { ...file, ...refOf(file.content) }, mode);
  if (script) return void (await walk.compileNode(id, place.path, script));
  return `The package ${source.name} has no browser module "${specifier}". Import from "${source.name}" itself.`;
}

export async function addStyleTexts({ context, graph, deferred, compileNode }: Walk): Promise<void> {
  if (deferred.styleTexts.length === 0) return;
  const classes = new Set(
    [...graph.nodes.values()].flatMap((node) => (node.kind === 'script' ? node.module.classes : [])),
  );
  for (const { id, path, mode, source } of deferred.styleTexts) {
    const css = graph.nodes.has(id) ? undefined : await buildStylesheet(context, source, classes);
    if (!css) continue;
    const text = mode === 'inline' ? new TextDecoder().decode(css.content) : emitHashed(context, path, css);
    await compileNode(id, path, textSource(text));
  }
}

export async function addWorkers({ context, graph, deferred, cacheDir, compileNode }: Walk): Promise<void> {
  const started = new Set<string>();

  /** A worker's code holds the addresses of those that it starts, so they are built first. */
  async function addWorker(id: string): Promise<void> {
    const worker = deferred.workers.get(id);
    if (!worker || graph.nodes.has(id)) return;
    const { entry, name, mode, place } = worker;
    const message =
      'This worker imports the code that starts it. Move that code to a file that the worker does not import.';
    if (started.has(id)) return void context.problems.push({ ...place, message });
    started.add(id);
    const own = { entries: [entry], nodes: graph.nodes };
    for (const inner of reachable(own)) await addWorker(inner);
    const url = context.problems.length > 0 ? '' : await buildWorker(context, own, name, cacheDir);
    await compileNode(id, place.path, workerSource(url, mode));
  }

  for (const id of deferred.workers.keys()) await addWorker(id);
}
