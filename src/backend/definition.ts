import { LRUCache } from 'lru-cache';
import { backendFile, readBackendFile } from '../build/backend-file.ts';
import type { Definition, Stage } from '../core/backend.ts';
import { type Files, readOne } from '../core/tree.ts';
import type { Store } from '../store/store.ts';
import type { Space } from './space.ts';

const definitions = new LRUCache<string, { definition?: Definition }>({ maxSize: 16 * 1024 * 1024 });

/** Undefined if there is no `backend.json`, or one with mistakes, which no version that builds has. */
export async function definitionOf({ tree, read }: Files): Promise<Definition | undefined> {
  const ref = tree.get(backendFile);
  if (!ref) return undefined;
  const known = definitions.get(ref.hash);
  if (known) return known.definition;
  const text = new TextDecoder().decode(await readOne(read, ref.hash));
  // Another request may have read it meanwhile, and callers key their caches by the object.
  const entry = definitions.get(ref.hash) ?? readBackendFile(text);
  definitions.set(ref.hash, entry, { size: ref.bytes + 1000 });
  return entry.definition;
}

/** `version` must exist. */
export async function spaceOf(
  store: Store,
  projectId: string,
  stage: Stage,
  version: number,
): Promise<Space | undefined> {
  const definition = await definitionOf({ tree: await store.sources.read(projectId, version), read: store.readBlobs });
  return definition && { store, projectId, stage, definition };
}
