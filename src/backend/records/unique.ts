import type { Collection } from '../../core/backend.ts';
import type { Database } from '../../store/schema.ts';
import { uniqueGroupsOf } from './indexes.ts';
import { beyond, bytesOf, type Column, columnValue, recordKey } from './keys.ts';
import type { Revision } from './save.ts';
import type { Stored } from './stored.ts';

/**
 * Gives a function to call with each revision of a transaction, in order, before any is saved. It answers with the
 * columns whose values another record has, if any. A value that stays as it is passes, so duplicates from before a
 * field was unique can still be edited, and nulls never clash.
 */
export function watchUnique(db: Database, collection: Collection, indexIdOf: (columns: Column[]) => number) {
  const groups = uniqueGroupsOf(collection).map((columns) => ({
    columns,
    indexId: indexIdOf(columns),
    /** How many more records hold each key than the database knows of. */
    gained: new Map<string, number>(),
  }));

  return async ({ before, after }: Revision): Promise<Column[] | undefined> => {
    const moves: [gained: Map<string, number>, key: string, by: number][] = [];
    for (const { columns, indexId, gained } of groups) {
      const keyOf = (stored?: Stored) =>
        stored && columns.every((column) => columnValue(stored, column) !== null) && recordKey(stored, columns);
      const [left, taken] = [keyOf(before), keyOf(after)];
      if (left === taken) continue;
      if (left) moves.push([gained, left, -1]);
      if (!taken) continue;
      const pending = gained.get(taken) ?? 0;
      const holders = await db
        .selectFrom('recordKeys')
        .select('moment')
        .where('indexId', '=', indexId)
        .where('key', '>=', bytesOf(taken))
        .where('key', '<', bytesOf(taken + beyond))
        .limit(1 + Math.abs(pending))
        .execute();
      if (holders.length + pending > 0) return columns;
      moves.push([gained, taken, 1]);
    }
    for (const [gained, key, by] of moves) gained.set(key, (gained.get(key) ?? 0) + by);
    return undefined;
  };
}
