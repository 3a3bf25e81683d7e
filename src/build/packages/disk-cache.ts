import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { version as bundlerVersion } from 'esbuild';
import { productVersion } from '../../core/package-root.ts';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';

const mostBytesOnDisk = 256 * 2 ** 20;
const checksumLength = 64;

/** A cache in memory with a copy on disk. The disk only saves time: whatever goes wrong there, the value is made anew. */
export function createDiskCache<Value extends object>(name: string, megabytes: number) {
  const memory = createCache<Value>(megabytes);
  return (cacheDir: string, inputs: unknown, make: () => Promise<Value>): Promise<Value> => {
    const key = sha256(JSON.stringify([productVersion, bundlerVersion, inputs]));
    return memory(key, async () => {
      const folder = join(cacheDir, name);
      const stored = await load<Value>(join(folder, key)).catch(() => undefined);
      if (stored) return stored;
      const value = await make();
      await save(folder, key, value).catch(() => undefined);
      return value;
    });
  };
}

async function load<Value>(path: string): Promise<Value | undefined> {
  const file = await readFile(path);
  const body = file.subarray(checksumLength);
  if (file.toString('latin1', 0, checksumLength) !== sha256(body)) return undefined;
  await utimes(path, new Date(), new Date());
  return deserialize(body);
}

async function save(folder: string, key: string, value: object): Promise<void> {
  const body = serialize(value);
  const draft = join(folder, `${key}.${randomUUID()}`);
  await mkdir(folder, { recursive: true });
  await writeFile(draft, [sha256(body), body]);
  await rename(draft, join(folder, key));
  await dropLeastUsed(folder);
}

async function dropLeastUsed(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  let total = 0;
  for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    total += stats.size;
    if (total > mostBytesOnDisk) await rm(path, { force: true });
  }
}
