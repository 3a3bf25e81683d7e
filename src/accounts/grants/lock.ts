import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import { oneNodeAtATime } from '../../store/locks.ts';
import type { Store } from '../../store/store.ts';

const turns = new LRUCache<string, Mutex>({ max: 10_000, memoMethod: () => new Mutex() });

/** Lets one request at a time spend a grant's code or refresh token, across nodes too. */
export function withGrantLock<T>(store: Store, grantId: string, work: () => Promise<T>): Promise<T> {
  return turns.memo(grantId).runExclusive(() => oneNodeAtATime(store, grantId, work));
}
