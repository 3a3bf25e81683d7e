import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { init, parse } from 'cjs-module-lexer';
import { build, type PluginBuild, transform } from 'esbuild';
import { parseSync } from 'oxc-parser';
import { createDiskCache } from './disk-cache.ts';
import type { PackageImport } from './installed.ts';
import { browserBuild } from './options.ts';

export interface PackageExports {
  /** Absent when the specifier names no module. */
  names?: Set<string>;
  commonJs?: boolean;
}

const lists = createDiskCache<PackageExports>('package-exports', 8);

/** Reads a package's exports from its text. Its code is never run. */
export function listExports({ specifier, version, directory }: PackageImport, cacheDir: string) {
  return lists(cacheDir, [specifier, version], async () => {
    let exports: PackageExports = {};
    // An empty build, for the use of the bundler's own resolver.
    const setup = (bundler: PluginBuild) =>
      bundler.onStart(async () => {
        exports = await exportsOf(bundler, specifier, directory, new Set());
      });
    await build({ ...browserBuild, stdin: { contents: '' }, plugins: [{ name: 'exports', setup }] });
    return exports;
  });
}

async function exportsOf(
  bundler: PluginBuild,
  specifier: string,
  resolveDir: string,
  seen: Set<string>,
): Promise<PackageExports> {
  const { path } = await bundler.resolve(specifier, { kind: 'import-statement', resolveDir });
  if (!/\.[cm]?js$/.test(path) || seen.has(path)) return {};
  seen.add(path);
  const code = await readFile(path, 'utf8');
  const { module } = parseSync(path, code, { sourceType: 'unambiguous' });
  const commonJs = !module.hasModuleSyntax;
  const names = new Set<string>();
  const stars: string[] = [];
  if (commonJs) {
    // Folding NODE_ENV first leaves only the production branch of `module.exports = require(…)`.
    const folded = await transform(code, { define: browserBuild.define, minifySyntax: true });
    await init();
    const { exports, reexports } = parse(folded.code);
    for (const name of ['default', ...exports]) names.add(name);
    stars.push(...reexports);
  }
  for (const { exportName, moduleRequest } of module.staticExports.flatMap(({ entries }) => entries)) {
    if (exportName.kind !== 'None') names.add(exportName.name ?? 'default');
    else if (moduleRequest) stars.push(moduleRequest.value);
  }
  for (const star of stars)
    for (const name of (await exportsOf(bundler, star, dirname(path), seen)).names ?? [])
      if (name !== 'default') names.add(name);
  return { names, commonJs };
}
