import { randomInt } from 'node:crypto';
import { type Expression, sql } from 'kysely';
import type { Stage } from '../../core/backend.ts';
import { isId } from '../../core/ids.ts';
import { batches } from '../../store/batches.ts';
import type { RecordSet, Usage } from '../../store/record-schema.ts';
import type { Database } from '../../store/schema.ts';
import type { Space } from '../space.ts';
import { parseRow, type Stored } from './stored.ts';

/** A collection's set, inside a transaction that holds its stage's lock. */
export interface OpenSet {
  db: Database;
  set: RecordSet;
  usage: Usage;
}

/** Six bytes in each of SQLite's entries. The primary key refuses the rare repeat. */
export const newNumber = () => randomInt(2 ** 47);

/**
 * A number that the planner cannot look up. Postgres takes a set or index that is newer than its statistics to have
 * one row, and would then read through all of it for each row that it needs.
 */
export const unseen = (id: number | Expression<number>) => sql<number>`(select cast(${id} as bigint))`;

export function setsOf(db: Database, projectId: string, stage: Stage) {
  return db.selectFrom('recordSets').selectAll().where('projectId', '=', projectId).where('stage', '=', stage);
}

/** One transaction, in turn with the stage's other writers on every node, so what `work` reads stays true. */
export function withSet<T>(
  { store, projectId, stage }: Space,
  name: string,
  work: (open: OpenSet) => Promise<T>,
): Promise<T> {
  return store.db.transaction().execute(async (db) => {
    const usage = await db
      .insertInto('recordStages')
      .values({ projectId, stage, records: 0, bytes: 0, fileBytes: 0 })
      .onConflict((conflict) => conflict.columns(['projectId', 'stage']).doUpdateSet({ stage }))
      .returning(['records', 'bytes', 'fileBytes'])
      .executeTakeFirstOrThrow();
    let set = await setsOf(db, projectId, stage).where('name', '=', name).executeTakeFirst();
    if (!set) {
      set = { id: newNumber(), projectId, stage, name, seeded: 0, records: 0, lastMoment: 0 };
      await db.insertInto('recordSets').values(set).execute();
    }
    return work({ db, set, usage });
  });
}

export function rowsOf(db: Database, setId: number) {
  return db
    .selectFrom('records')
    .select(['moment', 'id', 'owner', 'updatedAt', 'data'])
    .where('setId', '=', unseen(setId));
}

export async function rowsAfter(db: Database, setId: number, moment: number): Promise<Stored[]> {
  return (await rowsOf(db, setId).where('moment', '>', moment).orderBy('moment').limit(250).execute()).map(parseRow);
}

/** By id, less those that are missing or outside `readable`. */
export async function findStored(
  db: Database,
  setId: number,
  readable: { owner?: string } | undefined,
  ids: readonly string[],
): Promise<Map<string, Stored>> {
  const found = new Map<string, Stored>();
  if (!readable) return found;
  for (const batch of batches([...new Set(ids)].filter(isId))) {
    let query = rowsOf(db, setId).where('id', 'in', batch);
    if (readable.owner) query = query.where('owner', '=', readable.owner);
    for (const row of await query.execute()) found.set(row.id, parseRow(row));
  }
  return found;
}
