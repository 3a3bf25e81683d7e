import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { type Dialect, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';

/** How long to wait for another process, which lets commands work beside a running server. */
const patienceMilliseconds = 10_000;

/** SQLite's usual 2 MB is soon outgrown, and each page outside it costs a system call. */
const cacheKilobytes = 8 * 1024;

export const isBusy = (error: unknown) => (error as { errcode?: number }).errcode === 5;

/** When two processes switch a new file together, SQLite fails one of them at once rather than make it wait. */
async function useWriteAheadLog(database: DatabaseSync): Promise<void> {
  for (const deadline = Date.now() + patienceMilliseconds; ; await setTimeout(10)) {
    try {
      return database.exec('pragma journal_mode = wal');
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  const database = new DatabaseSync(file, { timeout: patienceMilliseconds });
  await useWriteAheadLog(database);
  // Without fullfsync, macOS reports a write as done while it is still in the drive's cache.
  database.exec('pragma synchronous = full; pragma fullfsync = on; pragma foreign_keys = on');
  database.exec(`pragma cache_size = -${cacheKilobytes}`);

  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod(sql) {
      // A transaction that takes the write lock late fails at once, rather than waits, when another process has it.
      const statement = database.prepare(sql === 'begin' ? 'begin immediate' : sql);
      const names = statement.columns().map(({ name }) => name);
      // The rows that Node makes are dictionaries, which are several times slower to read from and to copy.
      const rowOf = (cells: unknown) => {
        const row: Record<string, unknown> = {};
        for (let at = 0; at < names.length; at++) row[names[at] as string] = (cells as unknown[])[at];
        return row;
      };
      statement.setReturnArrays(true);
      return {
        reader: names.length > 0,
        all: (values) => statement.all(...(values as SQLInputValue[])).map(rowOf),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])).map(rowOf),
        // After a full disk SQLite has rolled back already, and a second error would hide the first.
        run: (values) =>
          sql === 'rollback' && !database.isTransaction
            ? { changes: 0, lastInsertRowid: 0 }
            : statement.run(...(values as SQLInputValue[])),
      };
    },
  });

  return new SqliteDialect({ database: { prepare: (sql) => statements.memo(sql), close: () => database.close() } });
}
