import { readFile } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { init, parse } from 'cjs-module-lexer';
import { build, type PluginBuild, transform } from 'esbuild';
import { type EcmaScriptModule, parseSync } from 'oxc-parser';
import { packageRoot } from '../../core/package-root.ts';
import { confine, isInside, manifestAbove } from './confine.ts';
import { createDiskCache } from './disk-cache.ts';
import type { PackageImport } from './installed.ts';
import { browserBuild, define } from './options.ts';

/** Where an index file takes a name from. `name` is absent for a whole namespace. */
export interface Origin {
  from: string;
  name?: string;
}

export interface PackageExports {
  /** Absent when the specifier names no module. */
  names?: Set<string>;
  commonJs?: boolean;
  /** CommonJS whose text does not show all its names, so `names` lists some and admits any. */
  open?: boolean;
  /** For a package that declares no side effects: its index's folder inside the package, and what that passes on. */
  index?: { folder: string; origins: Map<string, Origin> };
}

const lists = createDiskCache<PackageExports>('package-exports', 8);

/** Reads a package's exports from its text. Its code is never run. */
export async function listExports(source: PackageImport, cacheDir: string): Promise<PackageExports> {
  const listed = await readExports(source, cacheDir);
  return listed.open ? { ...listed, names: Object.assign(new Set(listed.names), { has: () => true }) } : listed;
}

function readExports(source: PackageImport, cacheDir: string) {
  const { specifier, id, root } = source;
  return lists(cacheDir, [specifier, id], async () => {
    let exports: PackageExports = {};
    // An empty build, for the use of the bundler's own resolver.
    const setup = (bundler: PluginBuild) =>
      bundler.onStart(async () => {
        exports = await exportsOf(bundler, source, specifier, root, new Set());
      });
    const plugins = [{ name: 'exports', setup }, confine(root)];
    await build({ ...browserBuild(root), stdin: { contents: '' }, plugins });
    return exports;
  });
}

async function exportsOf(
  bundler: PluginBuild,
  source: PackageImport,
  specifier: string,
  resolveDir: string,
  seen: Set<string>,
  kind: 'import-statement' | 'require-call' = 'import-statement',
): Promise<PackageExports> {
  const { root, directory } = source;
  const { path } = await bundler.resolve(specifier, { kind, resolveDir, namespace: 'file' });
  if (seen.has(path) || !(root === packageRoot || isInside(root, path))) return {};
  if (path.endsWith('.json')) return { names: new Set(['default']), commonJs: true, open: true };
  if (!/\.([cm]?js|[jt]sx|m?ts)$/.test(path)) return {};
  const isIndex = seen.size === 0;
  seen.add(path);
  const code = await readFile(path, 'utf8');
  const { module } = parseSync(path, code, { sourceType: 'unambiguous' });
  const commonJs = !module.hasModuleSyntax;
  const names = new Set<string>();
  const stars: string[] = [];
  let open = false;
  if (commonJs) {
    const { exports, reexports, isPlain } = await readCommonJs(code);
    for (const name of ['default', ...exports]) names.add(name);
    stars.push(...reexports);
    open = !isPlain;
  }
  for (const { exportName, moduleRequest } of module.staticExports.flatMap(({ entries }) => entries)) {
    if (exportName.kind !== 'None') names.add(exportName.name ?? 'default');
    else if (moduleRequest) stars.push(moduleRequest.value);
  }
  for (const star of stars) {
    const inner = await exportsOf(bundler, source, star, dirname(path), seen, commonJs ? 'require-call' : kind);
    for (const name of inner.names ?? []) if (name !== 'default') names.add(name);
    open ||= inner.open === true;
  }
  const isPure = isIndex && (manifestAbove(root, directory).sideEffects as unknown) === false;
  const index = isPure ? { folder: relative(directory, dirname(path)), origins: originsOf(module) } : undefined;
  return { names, commonJs, open, index };
}

async function readCommonJs(code: string) {
  await init();
  try {
    // Folding NODE_ENV first leaves only the production branch of `module.exports = require(…)`.
    const folded = (await transform(code, { define, minifySyntax: true })).code;
    const { exports, reexports } = parse(folded);
    const isComputed = /\bmodule\.exports\s*=(?!=|\s*require\("[^"]+"\)[;\s])|\bexports\[|\(exports[,)]/.test(folded);
    return { exports, reexports, isPlain: !isComputed && exports.length + reexports.length > 0 };
  } catch {
    // Bundling reports a file that cannot be parsed.
    return { exports: [], reexports: [], isPlain: false };
  }
}

function originsOf({ staticImports, staticExports }: EcmaScriptModule): Map<string, Origin> {
  const namespaces = new Map<string | null, Origin>();
  const defaults = new Set<string>();
  for (const { moduleRequest, entries } of staticImports)
    for (const { importName, localName } of entries) {
      if (importName.kind === 'NamespaceObject') namespaces.set(localName.value, { from: moduleRequest.value });
      if (importName.kind === 'Default') defaults.add(moduleRequest.value);
    }
  const origins = new Map<string, Origin>();
  for (const { exportName, importName, localName, moduleRequest } of staticExports.flatMap(({ entries }) => entries)) {
    // The parser gives a default import that is exported again under its local name, which the file does not have.
    const isDirect = moduleRequest && importName.name && !defaults.has(moduleRequest.value);
    const origin = isDirect
      ? { from: moduleRequest.value, name: importName.name ?? undefined }
      : namespaces.get(localName.name);
    if (exportName.name && origin) origins.set(exportName.name, origin);
  }
  return origins;
}
