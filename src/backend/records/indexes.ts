import type { Collection } from '../../core/backend.ts';
import { batches } from '../../store/batches.ts';
import type { Database } from '../../store/schema.ts';
import { bytesOf, type Column, columnOf, createdAt, owner, recordKey } from './keys.ts';
import { decisive } from './order.ts';
import { unseen } from './sets.ts';
import type { Stored } from './stored.ts';

export interface StoredIndex {
  id: number;
  columns: Column[];
}

export function uniqueGroupsOf(collection: Collection): Column[][] {
  const fields = [...collection.fields].filter(([, { unique }]) => unique).map(([name]) => [name]);
  const groups = collection.indexes.filter(({ unique }) => unique).map((index) => index.fields);
  return [...fields, ...groups].map((names) => [...new Set(names)].map((name) => columnOf(collection, name)));
}

/** An index is known by its columns and their types, so a field whose type changes gets new keys. */
export function signatureOf(columns: Column[]): string {
  return JSON.stringify(decisive(columns, createdAt));
}

/** Where people read only their own records, each declared index is also kept by owner. */
export function signaturesOf(collection: Collection): string[] {
  const declared = collection.indexes.map(({ fields }) => fields.map((name) => columnOf(collection, name)));
  const byOwner = collection.access.read === 'owner' ? declared.map((columns) => [owner, ...columns]) : [];
  return [...new Set([[], [owner], ...declared, ...byOwner, ...uniqueGroupsOf(collection)].map(signatureOf))];
}

/** Those of every definition in recent use, all of which a writer keeps up. */
export async function indexesOf(db: Database, setId: number): Promise<StoredIndex[]> {
  const rows = await db.selectFrom('recordIndexes').select(['id', 'columns']).where('setId', '=', setId).execute();
  return rows.map(({ id, columns }) => ({ id, columns: JSON.parse(columns) }));
}

export async function addKeys(db: Database, { id, columns }: StoredIndex, records: Stored[]): Promise<void> {
  for (const batch of batches(records)) {
    await db
      .insertInto('recordKeys')
      .values(batch.map((stored) => ({ indexId: id, key: bytesOf(recordKey(stored, columns)), moment: stored.moment })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function removeKeys(db: Database, { id, columns }: StoredIndex, records: Stored[]): Promise<void> {
  for (const batch of batches(records)) {
    const keys = batch.map((stored) => bytesOf(recordKey(stored, columns)));
    await db.deleteFrom('recordKeys').where('indexId', '=', unseen(id)).where('key', 'in', keys).execute();
  }
}
