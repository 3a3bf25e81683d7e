import { createCache } from '../cache.ts';
import { type BuildContext, type ProjectFile, report } from '../context.ts';
import { correctCase } from '../fixes/letter-case.ts';
import type { PackageExports } from '../packages/exports.ts';
import type { PackageImport } from '../packages/installed.ts';
import { readManifest } from '../packages/manifest.ts';
import { packageNameOf } from '../packages/specs.ts';
import type { PagePart } from '../page.ts';
import type { Place } from '../problems.ts';
import { isProjectPath, isStylesheet, type Resolution, resolveImport, resolveUrl, withoutEnding } from '../resolve.ts';
import { cssModuleNames, isCssModule } from '../styles/modules.ts';
import type { StyleSource } from '../styles/sources.ts';
import { type CompiledModule, compileModule } from './compile.ts';
import { addPackages, addStyleTexts, addWorkers, type Deferred } from './deferred.ts';
import {
  codeSource,
  fileSource,
  type ImportMode,
  isAsset,
  modeOf,
  type ScriptSource,
  splitQuery,
  textSource,
  virtualModules,
} from './file-modules.ts';
import { computedModule, globModule } from './globs.ts';
import { unusedExports } from './shake.ts';
import type { Request } from './wrap.ts';

export interface ScriptNode extends ScriptSource {
  kind: 'script';
  id: string;
  path: string;
  module: CompiledModule;
  /** The exports that `module` was compiled without. */
  unused: string[];
  /** The ids that the module's requests resolve to, in their order. A request with a problem has none. */
  imports: (string | undefined)[];
  lazyImports: (string | undefined)[];
}

export type GraphNode =
  | ScriptNode
  | { kind: 'stylesheet'; id: string; name: string; source: StyleSource }
  | { kind: 'package'; id: string; source: PackageImport; exports: PackageExports };

/** What index.html reaches. An id is a package's specifier, or a slash and a path. Nodes are in no fixed order. */
export interface Graph {
  entries: string[];
  nodes: Map<string, GraphNode>;
}

const modules = createCache<CompiledModule>(48);
const json = JSON.stringify;

function compile({ key, language, source }: ScriptSource, unused: string[]): Promise<CompiledModule> {
  const make = async () => compileModule(await source(), language, unused);
  return modules(unused.length > 0 ? key + json(unused) : key, make);
}

export async function walkScripts(context: BuildContext, scripts: PagePart[], cacheDir: string): Promise<Graph> {
  const nodes = new Map<string, GraphNode>();
  const seen = new Set<string>();
  const work: Promise<unknown>[] = [];
  const deferred: Deferred = { packages: [], styleTexts: [], workers: new Map() };

  const { dependencies } = await readManifest(context);

  const refuse = (place: Place, message: string) => void context.problems.push({ ...place, message });

  async function compileNode(id: string, path: string, script: ScriptSource, sheets: string[] = []): Promise<void> {
    const module = await compile(script, []);
    report(context, path, module.faults);
    const [imports = [], lazyImports = []] = [module.requests, module.lazyRequests].map((requests) =>
      requests.map((request, index) => followRequest(request, `${id}#${index}`, { path, line: request.line })),
    );
    imports.push(...sheets);
    const { key, language, source } = script;
    nodes.set(id, { kind: 'script', id, path, key, language, source, module, unused: [], imports, lazyImports });
  }

  function once(id: string, add: () => Promise<void>): string {
    if (seen.has(id)) return id;
    seen.add(id);
    work.push(add());
    return id;
  }

  const addScript = (id: string, path: string, script: ScriptSource) => once(id, () => compileNode(id, path, script));

  /** Blank lines give the code the line that it stands for. */
  const addCodeAt = (id: string, { path, line }: Place, code: string) =>
    addScript(id, path, codeSource('\n'.repeat(line - 1) + code));

  function addStylesheet(file: ProjectFile, mode: ImportMode): string {
    const { path } = file;
    const id = `/${path}`;
    if (mode !== 'module') {
      deferred.styleTexts.push({ id: `${id}?${mode}`, path, mode, source: file });
      return `${id}?${mode}`;
    }
    nodes.set(id, { kind: 'stylesheet', id, name: path, source: file });
    if (!isCssModule(path)) return id;
    return once(`${id}?names`, async () =>
      compileNode(`${id}?names`, path, codeSource(json(await cssModuleNames(context, file)), 'json'), [id]),
    );
  }

  function add(found: Resolution, mode: ImportMode, place: Place): string | undefined {
    if (found.kind === 'public') {
      const path = `public${found.url}`;
      if (mode === 'url' || (mode === 'module' && isAsset(path)))
        return addScript(`/${path}?public`, path, textSource(found.url));
      const file = { path: decodeURIComponent(path), ...context.files.get(decodeURIComponent(path)) } as ProjectFile;
      if (mode !== 'module') return add({ kind: 'file', file }, mode, place);
      return refuse(place, `${path} is served as it is, so it cannot be imported. Move it to src/.`);
    }
    if (found.kind !== 'file') return refuse(place, found.message);
    const { file } = found;
    const { path } = file;
    if (isStylesheet(path) && mode !== 'raw') return addStylesheet(file, mode);
    const id = mode === 'module' ? `/${path}` : `/${path}?${mode}`;
    const script = fileSource(context, file, mode);
    if (script) return addScript(id, path, script);
    return refuse(
      place,
      `${path} is not code, JSON, CSS or an asset. Add ?raw to the import for its text, or ?url for its address.`,
    );
  }

  function follow(specifier: string, mode: ImportMode, place: Place): string | undefined {
    if (mode.includes('worker')) {
      const target = follow(specifier, 'module', place);
      if (target === undefined) return undefined;
      // A package is bundled for the modules that ask for it, so it needs one.
      const code = `export * from ${json(specifier)}`;
      const entry =
        target === specifier && !target.startsWith('/') ? addCodeAt(`/${target}?entry`, place, code) : target;
      deferred.workers.set(`${target}?${mode}`, { entry, name: target, mode, place });
      return `${target}?${mode}`;
    }
    const virtual = virtualModules.get(specifier);
    if (virtual) return addScript(specifier, place.path, virtual);
    if (!isProjectPath(context, specifier)) {
      const id = mode === 'module' ? specifier : `${specifier}?${mode}`;
      deferred.packages.push({ id, specifier, mode, place });
      return id;
    }
    const found = resolveImport(context, specifier, place.path);
    const id = add(found, mode, place);
    // Going on to the file that was meant finds its problems and fixes in the same build.
    const meant = found.kind === 'missing' && correctCase(context, specifier, place.path);
    return meant ? follow(meant, mode, place) : id;
  }

  /** A bare name is a file beside the importer, or else of a package. Vite leaves what is neither to the browser. */
  function followUrl(url: string, worker: boolean, id: string, place: Place): string | undefined {
    const path = withoutEnding(url);
    const mode = worker ? 'worker-url' : 'url';
    const isBare = !isProjectPath(context, path);
    const named = isBare ? `./${path}` : path;
    const { kind } = resolveImport(context, named, place.path);
    if (/(^|\/)\.{0,2}$/.test(path)) return addScript(id, place.path, textSource(url));
    if (kind === 'missing' && isBare && Object.hasOwn(dependencies, packageNameOf(path)))
      return follow(path, mode, place);
    if (kind === 'missing' && !worker) return addScript(id, place.path, textSource(url));
    return follow(named, kind === 'public' ? 'url' : mode, place);
  }

  function followRequest({ specifier, form }: Request, id: string, place: Place): string | undefined {
    if (form?.kind === 'url') return followUrl(specifier, form.worker, id, place);
    if (form) {
      const code =
        form.kind === 'glob' ? globModule(context, form, place.path) : computedModule(context, form, place.path);
      return typeof code === 'string' ? addCodeAt(id, place, code) : refuse(place, code.message);
    }
    const { path, query } = splitQuery(specifier);
    const mode = modeOf(query);
    if (mode) return follow(path, mode, place);
    return refuse(
      place,
      `"${query}" in an import needs a Vite plugin, and none is run here. Use ?url, ?raw, ?inline or ?worker.`,
    );
  }

  const entries = scripts.flatMap(({ kind, value, line }, index) => {
    const place = { path: 'index.html', line };
    if (kind === 'inline-module') return addCodeAt(`/${place.path}#${index}`, place, value);
    const found = resolveUrl(context.files, value, place.path);
    if (found.kind !== 'public') return add(found, 'module', place) ?? [];
    // A module in public/ is not built: the browser imports it, by an address that the compiler leaves alone.
    return addCodeAt(`/public${found.url}`, place, `await import(new URL(${json(found.url)}, location.href).href)`);
  });
  while (work.length > 0) await Promise.all(work.splice(0));

  const graph = { entries, nodes };
  const walk = { context, graph, deferred, cacheDir, compileNode };
  await addPackages(walk);
  const roots = [...entries, ...Array.from(deferred.workers.values(), ({ entry }) => entry)];
  await Promise.all(
    [...unusedExports(graph, roots)].map(async ([node, unused]) => {
      if (node.module.faults.length === 0) Object.assign(node, { unused, module: await compile(node, unused) });
    }),
  );
  await addStyleTexts(walk);
  await addWorkers(walk);
  return graph;
}
