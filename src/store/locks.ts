import { Semaphore } from 'async-mutex';
import { sql } from 'kysely';
import type { Database, Engine } from './schema.ts';

/** Holds a name until the transaction ends. On SQLite the transaction itself is that lock. */
export async function lockName(transaction: Database, engine: Engine, name: string): Promise<void> {
  if (engine === 'postgres') await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(transaction);
}

/** A lock holds one connection while its work needs another, so locks must never fill the pool. */
const lockConnections = new Semaphore(4);

/** Lets one node at a time do `work`, which may use transactions of its own. SQLite has one node. */
export function oneNodeAtATime<T>(
  { db, engine }: { db: Database; engine: Engine },
  name: string,
  work: () => Promise<T>,
): Promise<T> {
  if (engine === 'sqlite') return work();
  return lockConnections.runExclusive(() =>
    db.transaction().execute(async (transaction) => {
      // This transaction is idle for as long as the work takes.
      await sql`set local idle_in_transaction_session_timeout = '2min'`.execute(transaction);
      await lockName(transaction, engine, name);
      return work();
    }),
  );
}
