import { posix } from 'node:path';
import type { BuildContext } from '../context.ts';
import { listExports } from '../packages/exports.ts';
import { shippedPackage } from '../packages/installed.ts';
import type { Page } from '../page.ts';
import type { Graph } from '../scripts/graph.ts';
import { type FileDeclarations, readDeclarations } from './declarations.ts';
import type { FreeName } from './free-names.ts';

const writeExport = 'Write "export default …" or "export const name = …" instead.';
const nodeNames = new Map([
  ['require', 'Write import name from "…" at the top of the file instead.'],
  ['module', writeExport],
  ['exports', writeExport],
  ['process', 'Write import.meta.env.VITE_NAME for a setting, and use a browser API for anything else.'],
  ['global', 'Write globalThis instead.'],
  ['Buffer', 'Use Uint8Array, TextEncoder or btoa instead.'],
]);

/** How the constants of Vite's `define` are spelled. A type declaration gives such a name no value. */
const isDefineName = (name: string) => /^__[A-Z][A-Z\d_]*__$/.test(name);

/** An app whose names are all defined costs one pass over its modules here, and no file is read. */
export async function checkNames(context: BuildContext, page: Page, graph: Graph, cacheDir: string): Promise<void> {
  const scripts = [...graph.nodes.values()].filter((node) => node.kind === 'script');
  const assigned = new Set(scripts.flatMap(({ module }) => module.globals?.assigned ?? []));
  const suspects = scripts.flatMap(({ path, module }) =>
    (module.globals?.free ?? []).filter(({ name }) => !assigned.has(name)).map((free) => ({ path, ...free })),
  );
  if (suspects.length === 0) return;

  const files = await readDeclarations(context);
  const declared = new Set(files.flatMap((file) => file.global));
  const loadsScripts = page.loadsScripts || scripts.some(({ module }) => module.globals?.loadsScripts);
  for (const suspect of suspects) {
    const { path, line, name, use } = suspect;
    if (isDefineName(name) && !page.names.has(name)) {
      const message = `"${name}" is not defined: vite.config is never run here, so its "define" has no effect. Put the value in .env under a VITE_ name, and read it from import.meta.env.`;
      context.problems.push({ path, line, message });
      continue;
    }
    if (declared.has(name) || files.some((file) => file.path === path && file.ambient.includes(name))) continue;
    const instead = nodeNames.get(name);
    const imports = instead ? [] : await evidentImports(suspect, files, cacheDir);
    const isMistake = use === 'tag' || (imports.length > 0 && (use === 'value' || name === 'React'));
    if (!isMistake && (page.names.has(name) || (loadsScripts && !instead))) continue;
    const next =
      imports.length > 0 ? `Add this line: ${imports.join(' or: ')}` : 'Import it, declare it, or correct the name.';
    const message = instead
      ? `"${name}" is part of Node.js, and an app runs in the browser. ${instead}`
      : `${use === 'tag' ? `<${name}>` : `"${name}"`} is used but never imported or defined. ${next}`;
    context.problems.push({ path, line, message });
  }
}

/** The project's own exports come first. Of the packages only the first counts: `Link` is seldom the icon. */
async function evidentImports(
  { name, path, use }: FreeName & { path: string },
  files: FileDeclarations[],
  cacheDir: string,
) {
  if (name === 'React') return [`import React from 'react';`];
  const lines = files.flatMap((file) => {
    if (file.path === path) return [];
    const from = specifierOf(file.path, path);
    if (file.exports.includes(name)) return `import { ${name} } from '${from}';`;
    const isDefault = file.defaultName !== undefined && (file.defaultName || posix.basename(from)) === name;
    return isDefault ? `import ${name} from '${from}';` : [];
  });
  for (const specifier of ['react', 'react-router-dom', ...(use === 'library' ? [] : ['lucide-react'])]) {
    const source = shippedPackage(specifier);
    if (!source || !(await listExports(source, cacheDir)).names?.has(name)) continue;
    // Packages also export plain words, such as `data` and `version`, which are more likely a forgotten variable.
    if (/[A-Z]|^(memo|lazy)$/.test(name)) lines.push(`import { ${name} } from '${specifier}';`);
    break;
  }
  return lines.slice(0, 3);
}

function specifierOf(path: string, importer: string): string {
  const bare = path.replace(/(\/index)?\.\w+$/, '');
  if (bare.startsWith('src/')) return bare.replace('src/', '@/');
  return posix.relative(posix.dirname(importer), bare).replace(/^(?!\.\.)/, './');
}
