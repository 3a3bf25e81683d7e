import { LRUCache } from 'lru-cache';
import type { Contents, ReadContents } from '../core/tree.ts';
import { batches } from './batches.ts';
import type { Database } from './schema.ts';

/** A hash's content never changes, so what is cached is never stale. */
export function createBlobReader(db: Database): ReadContents {
  const cache = new LRUCache<string, Uint8Array>({
    maxSize: 48 * 1024 * 1024,
    maxEntrySize: 8 * 1024 * 1024,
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

export async function writeBlobs(db: Database, contents: Contents): Promise<void> {
  const createdAt = Date.now();
  // In hash order, so that two Postgres transactions with contents in common cannot deadlock.
  const rows = [...contents]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([hash, content]) => ({ hash, content, createdAt }));
  for (const batch of batches(rows, 100)) {
    await db
      .insertInto('blobs')
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
