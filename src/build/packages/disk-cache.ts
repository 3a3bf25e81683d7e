import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { version as bundlerVersion } from 'esbuild';
import { productVersion } from '../../core/package-root.ts';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { markUsed, trimCache } from './store.ts';

const checksumLength = 64;
const markEveryMs = 60_000;

let hasGrown = true;
let marked = { at: 0, entries: new Set<string>() };

export function noteGrowth(): void {
  hasGrown = true;
}

/** Runs between builds, so nothing is removed from under one. A failure here costs only disk space. */
export async function tidyCache(cacheDir: string, mostBytes: number, inUse: ReadonlySet<string>): Promise<void> {
  if (hasGrown || Date.now() - marked.at > markEveryMs) marked = { at: Date.now(), entries: new Set() };
  const unmarked = [...inUse].filter((entry) => !marked.entries.has(entry));
  for (const entry of unmarked) marked.entries.add(entry);
  await markUsed(unmarked);
  if (!hasGrown) return;
  hasGrown = false;
  await trimCache(cacheDir, mostBytes, inUse).catch(() => undefined);
}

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
  noteGrowth();
}
