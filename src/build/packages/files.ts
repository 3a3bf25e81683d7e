import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { exports as resolveExports } from 'resolve.exports';
import type { PackageImport } from './installed.ts';

/**
 * Reads a stylesheet or an asset of a package. `path` is the package's name and then the file's place in it.
 * With `relativeTo`, which is such a path, `found.specifier` is an address as written in that file.
 */
export async function readPackageFile(
  found: PackageImport,
  relativeTo?: string,
): Promise<{ path: string; content: Uint8Array } | undefined> {
  const { name, specifier, directory } = found;
  const candidates =
    relativeTo !== undefined && specifier.startsWith('.')
      ? [posix.join(posix.dirname(relativeTo).slice(name.length + 1), specifier)]
      : await namedFiles(found);
  for (const candidate of candidates.flatMap((path) => [path, `${path}.css`])) {
    const inside = posix.join('.', candidate);
    if (/^\.\.(\/|$)|[\\:]/.test(inside)) continue;
    const content = await readFile(join(directory, inside)).catch(() => undefined);
    if (content) return { path: `${name}/${inside}`, content };
  }
  return undefined;
}

async function namedFiles({ name, specifier, directory }: PackageImport): Promise<string[]> {
  const subpath = `.${specifier.slice(name.length)}`;
  const manifest = JSON.parse(new TextDecoder().decode(await readFile(join(directory, 'package.json'))));
  const exported = await Promise.try(() =>
    resolveExports(manifest, subpath, { browser: true, conditions: ['style', 'production'] }),
  ).catch(() => undefined);
  if (subpath !== '.') return [...(exported ?? []), subpath, `${subpath}/index.css`];
  return [...(exported ?? []), manifest.style, manifest.main, 'index.css'].filter((path) => /\.css$/.test(path));
}
