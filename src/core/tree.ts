import { hash } from 'node:crypto';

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
