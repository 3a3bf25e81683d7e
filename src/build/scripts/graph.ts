import { posix } from 'node:path';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, emitHashed, type ProjectFile, report } from '../context.ts';
import { correctCase } from '../fixes/letter-case.ts';
import { listExports, type PackageExports } from '../packages/exports.ts';
import { findPackage, type PackageImport } from '../packages/installed.ts';
import type { PagePart } from '../page.ts';
import type { Place } from '../problems.ts';
import {
  isJson,
  isMedia,
  isProjectPath,
  isScript,
  isStylesheet,
  type Resolution,
  resolveImport,
  resolveUrl,
} from '../resolve.ts';
import type { StyleSource } from '../styles/sources.ts';
import { type CompiledModule, compileModule, type Language, languageOf } from './compile.ts';

interface ScriptSource {
  language: Language;
  /** Names the language and the content, for caches. */
  key: string;
  source(): Promise<string>;
}

export interface ScriptNode extends ScriptSource {
  kind: 'script';
  id: string;
  path: string;
  module: CompiledModule;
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

export async function walkScripts(context: BuildContext, scripts: PagePart[], cacheDir: string): Promise<Graph> {
  const nodes = new Map<string, GraphNode>();
  const seen = new Set<string>();
  const work: Promise<unknown>[] = [];
  const packages = new Map<string, { source: PackageImport; places: Place[] }>();

  const refuse = (place: Place, message: string) => void context.problems.push({ ...place, message });

  function addScript(id: string, path: string, script: ScriptSource): string {
    if (seen.has(id)) return id;
    seen.add(id);
    const compile = async () => compileModule(await script.source(), script.language);
    const adding = modules(script.key, compile).then((module) => {
      report(context, path, module.faults);
      const [imports = [], lazyImports = []] = [module.requests, module.lazyRequests].map((requests) =>
        requests.map(({ specifier, line }) => follow(specifier, { path, line })),
      );
      nodes.set(id, { ...script, kind: 'script', id, path, module, imports, lazyImports });
    });
    work.push(adding);
    return id;
  }

  function addCode(id: string, path: string, code: string): string {
    return addScript(id, path, { language: 'jsx', key: `jsx ${sha256(code)}`, source: async () => code });
  }

  const addUrl = (path: string, url: string) => addCode(`/${path}`, path, `export default ${JSON.stringify(url)}`);

  function addFile(file: ProjectFile, place: Place): string | undefined {
    const { path } = file;
    const id = `/${path}`;
    if (isScript(path) || isJson(path)) {
      const language = languageOf(path);
      return addScript(id, path, { language, key: `${language} ${file.hash}`, source: () => context.text(file) });
    }
    if (isMedia(path)) return addUrl(path, emitHashed(context, path, file));
    if (!isStylesheet(path))
      return refuse(place, `${path} is not code, JSON, CSS, an image or a font. Move it to public/ and fetch it.`);
    nodes.set(id, { kind: 'stylesheet', id, name: path, source: file });
    return id;
  }

  function add(found: Resolution, place: Place): string | undefined {
    if (found.kind === 'file') return addFile(found.file, place);
    if (found.kind !== 'public') return refuse(place, found.message);
    if (isMedia(found.url)) return addUrl(`public${found.url}`, found.url);
    return refuse(place, `public${found.url} is served as it is, so it cannot be imported. Move it to src/.`);
  }

  function followPath(specifier: string, place: Place): string | undefined {
    const found = resolveImport(context.files, specifier, place.path);
    const id = add(found, place);
    // Going on to the file that was meant finds its problems and fixes in the same build.
    const meant = found.kind === 'missing' && correctCase(context.files, specifier, place.path);
    return meant ? followPath(meant, place) : id;
  }

  function follow(specifier: string, place: Place): string | undefined {
    const query = /\?.*/s.exec(specifier)?.[0];
    if (query) return refuse(place, `"${query}" is not supported in an import. Import the file by its path alone.`);
    if (isProjectPath(specifier)) return followPath(specifier, place);
    const source = findPackage(specifier);
    if ('message' in source) return refuse(place, source.message);
    context.packages.add(source.name);
    if (isStylesheet(specifier)) {
      const sheet = { ...place, text: `@import ${JSON.stringify(specifier)};` };
      nodes.set(specifier, { kind: 'stylesheet', id: specifier, name: posix.basename(specifier), source: sheet });
    } else if (!packages.get(specifier)?.places.push(place)) packages.set(specifier, { source, places: [place] });
    return specifier;
  }

  const entries = scripts.flatMap(({ kind, value, line }, index) => {
    const place = { path: 'index.html', line };
    // Blank lines give an inline script the line numbers that it has in the page.
    if (kind === 'inline-module') return addCode(`/${place.path}#${index}`, place.path, '\n'.repeat(line - 1) + value);
    const found = resolveUrl(context.files, value, place.path);
    if (found.kind !== 'public') return add(found, place) ?? [];
    // A module in public/ is not built: the browser imports it, by an address that the compiler leaves alone.
    return addCode(
      `/public${found.url}`,
      place.path,
      `await import(new URL(${JSON.stringify(found.url)}, location.href).href)`,
    );
  });
  while (work.length > 0) await Promise.all(work.splice(0));

  for (const [id, { source, places }] of packages) {
    const exports = await listExports(source, cacheDir);
    if (exports.names) nodes.set(id, { kind: 'package', id, source, exports });
    else
      for (const place of places)
        refuse(place, `The package ${source.name} has no browser module "${id}". Import from "${source.name}" itself.`);
  }
  return { entries, nodes };
}
