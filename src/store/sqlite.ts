import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { type Dialect, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';

export function sqliteDialect(file: string): Dialect {
  // The timeout lets commands work beside a running server.
  const database = new DatabaseSync(file, { timeout: 10_000 });
  database.exec('pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on');

  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod(sql) {
      // A transaction that takes the write lock late fails at once, rather than waits, when another process has it.
      const statement = database.prepare(sql === 'begin' ? 'begin immediate' : sql);
      return {
        reader: statement.columns().length > 0,
        all: (values) => statement.all(...(values as SQLInputValue[])),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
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
