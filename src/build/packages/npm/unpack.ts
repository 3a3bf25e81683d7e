import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { PinnedPackage } from '../pins.ts';
import { type NpmOptions, pacote } from './libraries.ts';

/** Fetches a package by name and version, checks its integrity, and returns its size. Nothing in it is run. */
export async function unpack({ name, version, integrity }: PinnedPackage, folder: string, options: NpmOptions) {
  await pacote.extract(`${name}@${version}`, folder, { ...options, integrity });
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const sizes = entries.map(async (entry) => {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile() && !entry.isDirectory()) return rm(path).then(() => 0);
    if (entry.isFile() && entry.name === 'package.json') await confineManifest(path, folder);
    const { size, blocks } = await stat(path);
    return Math.max(size, blocks * 512);
  });
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** The bundler follows these fields by itself, so those that point out of the package are dropped. */
async function confineManifest(path: string, folder: string): Promise<void> {
  const manifest = parse(new TextDecoder().decode(await readFile(path)));
  const leaves = (target: string) => {
    const inside = relative(folder, resolve(dirname(path), target.replaceAll('\\', '/')));
    return isAbsolute(inside) || /^\.\.([\\/]|$)/.test(inside);
  };
  const confined = (_key: string, value: unknown) => (typeof value === 'string' && leaves(value) ? undefined : value);
  await writeFile(path, JSON.stringify(manifest ?? {}, confined));
}
