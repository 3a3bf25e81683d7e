import { Mutex, Semaphore } from 'async-mutex';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Store } from '../../store/store.ts';

const turns = new LRUCache<string, Mutex>({ max: 10_000, memoMethod: () => new Mutex() });

/** A lock holds one connection while its work needs another, so locks must never fill the pool. */
const lockConnections = new Semaphore(4);

/** Lets one request at a time spend a grant's code or refresh token, across nodes too. */
export function withGrantLock<T>({ db, engine }: Store, grantId: string, work: () => Promise<T>): Promise<T> {
  const acrossNodes = () =>
    db.transaction().execute(async (transaction) => {
      await sql`select pg_advisory_xact_lock(hashtext(${grantId}))`.execute(transaction);
      return work();
    });
  return turns
    .memo(grantId)
    .runExclusive(engine === 'postgres' ? () => lockConnections.runExclusive(acrossNodes) : work);
}
