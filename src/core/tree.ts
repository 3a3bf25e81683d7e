import { hash } from 'node:crypto';
import { megabyte } from './limits.ts';

/** A file's content, by reference. */
export interface FileRef {
  hash: string;
  bytes: number;
}

/** A set of files: paths such as `src/App.tsx`, with no leading slash, mapped to their content. */
export type Tree = ReadonlyMap<string, FileRef>;

/** Contents by hash. */
export type Contents = ReadonlyMap<string, Uint8Array>;

/** Fetches contents in one round trip. Every hash asked for is in the answer. */
export type ReadContents = (hashes: readonly string[]) => Promise<Contents>;

export function sha256(content: Uint8Array | string): string {
  return hash('sha256', content, 'hex');
}

export function refOf(content: Uint8Array): FileRef {
  return { hash: sha256(content), bytes: content.byteLength };
}

/** The paths that were added, changed or removed, sorted. */
export function changedPaths(before: Tree, after: Tree): string[] {
  const paths: string[] = [];
  for (const [path, ref] of after) if (before.get(path)?.hash !== ref.hash) paths.push(path);
  for (const path of before.keys()) if (!after.has(path)) paths.push(path);
  return paths.sort();
}

/** Files together with the way to their content. */
export interface Files {
  tree: Tree;
  read: ReadContents;
}

export async function readOne(read: ReadContents, hash: string): Promise<Uint8Array> {
  const content = (await read([hash])).get(hash);
  if (!content) throw new Error(`The content ${hash} is missing.`);
  return content;
}

/** Reads from `known` where it can, and from `read` otherwise. */
export function readThrough(known: Contents, read: ReadContents): ReadContents {
  return async (hashes) => {
    const contents = new Map(await read(hashes.filter((hash) => !known.has(hash))));
    for (const hash of hashes) {
      const content = known.get(hash);
      if (content) contents.set(hash, content);
    }
    return contents;
  };
}

/** Runs of files that weigh a few megabytes each. Whoever reads one run at a time needs little memory. */
export function* lightBatches<File>(files: Iterable<File>, bytesOf: (file: File) => number): Generator<File[]> {
  let [batch, bytes]: [File[], number] = [[], 0];
  for (const file of files) {
    batch.push(file);
    bytes += bytesOf(file);
    if (bytes < 4 * megabyte) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Every file in path order. */
export async function* eachFile({
  tree,
  read,
}: Files): AsyncGenerator<[path: string, content: Uint8Array, ref: FileRef]> {
  for (const batch of lightBatches(sortedEntries(tree), ([, ref]) => ref.bytes)) {
    const contents = await read(batch.map(([, ref]) => ref.hash));
    for (const [path, ref] of batch) yield [path, contents.get(ref.hash) as Uint8Array, ref];
  }
}

export function sortedEntries(tree: Tree): [path: string, ref: FileRef][] {
  return [...tree].sort(([a], [b]) => (a < b ? -1 : 1));
}
