import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, parseJson } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { type Entry, isNeverKept, memoryFile, refuseManyEntries, wrappingFolders } from '../../transfer/select.ts';
import type { Hashes } from './api.ts';

/** The files as they were when the folder and the project last agreed on each. */
export interface Memory {
  projectId: string;
  files: Hashes;
}

/** What a folder holds, less what no project keeps. Links are listed and not followed. */
export function listFolder(folder: string): Entry[] {
  const entries: Entry[] = [];
  const pending = [''];
  let seen = 0;
  for (const parent of pending) {
    for (const child of readdirSync(join(folder, parent))) {
      refuseManyEntries(++seen, entries.length);
      if (isNeverKept(child)) continue;
      const name = parent + child;
      const stats = lstatSync(join(folder, name));
      if (stats.isDirectory()) pending.push(`${name}/`);
      else entries.push({ name, bytes: stats.size, isLink: !stats.isFile(), read: () => readFile(join(folder, name)) });
    }
  }
  return entries;
}

/** The folder that holds the app: the one given, or the one that it wraps. */
export function appFolder(given: string): string {
  if (existsSync(join(given, memoryFile))) return given;
  const inner = join(given, ...wrappingFolders(listFolder(given)));
  return existsSync(inner) ? inner : given;
}

export function recall(folder: string): Memory | undefined {
  const file = join(folder, memoryFile);
  if (!existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  try {
    const saved = parseJson(bytes);
    if (isObject(saved) && typeof saved.projectId === 'string' && isObject(saved.files)) {
      return { projectId: saved.projectId, files: new Map(Object.entries(saved.files as Record<string, string>)) };
    }
  } catch {
    // Refused below, like any other content that is not ours.
  }
  throw new Refusal('invalid_input', `${file} is damaged: delete it, and name the project in the command.`);
}

export function remember(folder: string, { projectId, files }: Memory): void {
  const draft = join(folder, `${memoryFile}.${process.pid}`);
  writeFileSync(draft, `${JSON.stringify({ projectId, files: Object.fromEntries(files) }, null, 2)}\n`, { flag: 'wx' });
  renameSync(draft, join(folder, memoryFile));
}

export function differing(one: Hashes, other: Hashes): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path)).sort();
}

export function named(paths: readonly string[]): string {
  return paths.slice(0, 10).map(quote).join(', ') + (paths.length > 10 ? ` and ${paths.length - 10} more` : '');
}

const diskFaults: Record<string, string> = {
  ENOENT: 'does not exist: check the path',
  ENOTDIR: 'is not a folder: check the path',
  ENOSPC: 'cannot be written, because the disk is full: make room',
};

/** Turns an error of the file system into a sentence. */
export function explainDiskError(error: NodeJS.ErrnoException): never {
  if (!error.syscall) throw error;
  const fault = diskFaults[error.code ?? ''] ?? `cannot be used (${error.code}): check its name and permissions`;
  // A failed read or write does not say of which file.
  throw new Refusal('invalid_input', `${error.path ?? 'A file in the folder'} ${fault}.`);
}
