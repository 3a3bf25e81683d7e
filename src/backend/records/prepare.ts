import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Collection } from '../../core/backend.ts';
import { dayMilliseconds } from '../../core/limits.ts';
import { sha256 } from '../../core/tree.ts';
import type { Database } from '../../store/schema.ts';
import type { Space } from '../space.ts';
import { addKeys, type StoredIndex, signatureOf, signaturesOf } from './indexes.ts';
import type { Column } from './keys.ts';
import { newStored, type Revision, saveRevisions } from './save.ts';
import { newNumber, type OpenSet, rowsAfter, withSet } from './sets.ts';
import { watchUnique } from './unique.ts';
import { newValues } from './values.ts';

/** A collection whose seed is in and whose indexes are whole. */
export interface Prepared {
  setId: number;
  indexes: StoredIndex[];
  indexIdOf(columns: Column[]): number;
}

/** A process renews its claim on an index long before another may drop the index as unused. */
const claimMilliseconds = 3_600_000;
const unusedMilliseconds = dayMilliseconds;

async function claimIndexes({ db, set }: OpenSet, signatures: string[]) {
  const lastUsedAt = Date.now();
  const builtTo = set.records > 0 ? 0 : null;
  const claimed = await db
    .insertInto('recordIndexes')
    .values(signatures.map((columns) => ({ id: newNumber(), setId: set.id, columns, builtTo, lastUsedAt })))
    .onConflict((conflict) => conflict.columns(['setId', 'columns']).doUpdateSet({ lastUsedAt }))
    .returning(['id', 'columns', 'builtTo'])
    .execute();
  await db
    .deleteFrom('recordIndexes')
    .where('setId', '=', set.id)
    .where('lastUsedAt', '<', lastUsedAt - unusedMilliseconds)
    .execute();
  return claimed.sort((a, b) => signatures.indexOf(a.columns) - signatures.indexOf(b.columns));
}

/** One short step, after which others get their turn and a restart loses nothing. True if more are needed. */
async function extendIndex({ db, set }: OpenSet, index: StoredIndex): Promise<boolean> {
  const { builtTo } = await db
    .selectFrom('recordIndexes')
    .select('builtTo')
    .where('id', '=', index.id)
    .executeTakeFirstOrThrow();
  if (builtTo === null) return false;
  const records = await rowsAfter(db, set.id, builtTo);
  await addKeys(db, index, records);
  await db
    .updateTable('recordIndexes')
    .set({ builtTo: records.at(-1)?.moment ?? null })
    .where('id', '=', index.id)
    .execute();
  return records.length > 0;
}

/** A seed that comes late gives way to a record that has its unique value. */
async function plantSeed(open: OpenSet, collection: Collection, { indexIdOf }: Prepared): Promise<void> {
  if (open.set.seeded) return;
  const clashOf = watchUnique(open.db, collection, indexIdOf);
  const revisions: Revision[] = [];
  for (const given of collection.seed) {
    const values = newValues({ collection, actor: { kind: 'project-owner' }, blobs: new Map() }, given);
    const revision = { after: newStored(open, null, values) };
    if (!(await clashOf(revision))) revisions.push(revision);
  }
  open.set.seeded = 1;
  await saveRevisions(open, revisions);
}

async function prepareNow(space: Space, collection: Collection): Promise<Prepared> {
  const inTurn = <T>(work: (open: OpenSet) => Promise<T>) => withSet(space, collection.name, work);
  const { set, claimed } = await inTurn(async (open) => ({
    set: open.set,
    claimed: await claimIndexes(open, signaturesOf(collection)),
  }));
  const indexes: StoredIndex[] = [];
  for (const { id, columns, builtTo } of claimed) {
    const index = { id, columns: JSON.parse(columns) };
    if (builtTo !== null) while (await inTurn((open) => extendIndex(open, index))) await setImmediate();
    indexes.push(index);
  }
  const ids = new Map(claimed.map(({ id, columns }) => [columns, id]));
  const prepared = {
    setId: set.id,
    indexes,
    indexIdOf: (columns: Column[]) => ids.get(signatureOf(columns)) as number,
  };
  if (collection.seed.length > 0 && !set.seeded) await inTurn((open) => plantSeed(open, collection, prepared));
  return prepared;
}

const layouts = new WeakMap<Collection, string>();
const caches = new WeakMap<Database, LRUCache<string, { until: number; prepared: Promise<Prepared> }>>();

export function prepare(space: Space, collection: Collection): Promise<Prepared> {
  const layout =
    layouts.get(collection) ??
    sha256([collection.name, collection.seed.length > 0, ...signaturesOf(collection)].join());
  layouts.set(collection, layout);
  const cache = caches.get(space.store.db) ?? new LRUCache({ max: 5000 });
  caches.set(space.store.db, cache);

  const key = space.projectId + space.stage + layout;
  const cached = cache.get(key);
  // By the wall clock, which unlike a timer goes on while the machine sleeps.
  if (cached && cached.until > Date.now()) return cached.prepared;
  const prepared = prepareNow(space, collection);
  cache.set(key, { until: Date.now() + claimMilliseconds, prepared });
  prepared.catch(() => cache.delete(key));
  return prepared;
}
