import { PostgresIntrospector } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../core/refusal.ts';
import { type Contents, lightBatches, type ReadContents } from '../core/tree.ts';
import { batches } from './batches.ts';
import type { Database } from './schema.ts';

/** SQLite has no row locks and needs none, since one transaction writes at a time. */
export const locksRows = (db: Database) => db.introspection instanceof PostgresIntrospector;

/** A hash's content never changes, so what is cached is never stale. */
export function createBlobReader(db: Database): ReadContents {
  const cache = new LRUCache<string, Uint8Array>({
    // With room for the largest file, since a film is asked for in many ranges.
    maxSize: 48 * 1024 * 1024,
    sizeCalculation: (content) => content.byteLength + 200,
  });

  return async (hashes) => {
    const contents = new Map<string, Uint8Array>();
    const missing = new Set<string>();
    for (const hash of hashes) {
      const cached = cache.get(hash);
      if (cached) contents.set(hash, cached);
      else missing.add(hash);
    }
    for (const batch of batches([...missing])) {
      const rows = await db.selectFrom('blobs').select(['hash', 'content']).where('hash', 'in', batch).execute();
      if (rows.length < batch.length) throw new Error(`Stored content is missing, among ${batch.slice(0, 3)}.`);
      for (const { hash, content } of rows) {
        contents.set(hash, content);
        cache.set(hash, content);
      }
    }
    return contents;
  };
}

/** Which of these are stored. None of those is collected before the transaction ends, and its time unused starts anew. */
async function holdStored(db: Database, hashes: string[]): Promise<Set<string>> {
  const stored = new Set<string>();
  for (const batch of batches(hashes)) {
    const query = db.selectFrom('blobs').select('hash').where('hash', 'in', batch);
    const rows = await (locksRows(db) ? query.forKeyShare() : query).execute();
    for (const { hash } of rows) stored.add(hash);
    if (rows.length > 0) await db.deleteFrom('unusedBlobs').where('hash', 'in', batch).execute();
  }
  return stored;
}

/** Stores the contents that a transaction is about to refer to. `reused` names those that it takes to be stored already. */
export async function writeBlobs(db: Database, contents: Contents, reused: string[] = []): Promise<void> {
  // In hash order, so that two Postgres transactions with contents in common cannot deadlock.
  const hashes = [...new Set([...contents.keys(), ...reused])].sort();
  const stored = await holdStored(db, hashes);
  const createdAt = Date.now();
  const rows = hashes
    .filter((hash) => !stored.has(hash))
    .map((hash) => {
      const content = contents.get(hash);
      if (content) return { hash, content, createdAt };
      throw new Refusal('conflict', 'Old files that this needs were cleared away meanwhile: try again.');
    });
  // A statement's values are copied whole, more than once, on their way to the engine.
  const light = lightBatches(rows, ({ content }) => content.byteLength);
  for (const batch of light.flatMap((some) => batches(some))) {
    await db
      .insertInto('blobs')
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
