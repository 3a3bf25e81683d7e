import { setTimeout } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Store } from '../store/store.ts';

const patienceMilliseconds = 2000;

export type Readiness = ReturnType<typeof createReadiness>;

export function createReadiness({ db, events }: Store) {
  let draining = false;
  events.once('closing', () => {
    draining = true;
  });

  // Anyone may ask, so those who ask together share one query.
  let asking: Promise<boolean> | undefined;
  function databaseAnswers(): Promise<boolean> {
    asking ??= Promise.race([
      sql`select 1`.execute(db).then(() => true),
      setTimeout(patienceMilliseconds, false, { ref: false }),
    ])
      .catch(() => false)
      .finally(() => {
        asking = undefined;
      });
    return asking;
  }

  /** Why this node should get no requests, or undefined if it is ready. */
  return async (): Promise<string | undefined> => {
    if (draining) return 'This node is stopping: use another.';
    return (await databaseAnswers()) ? undefined : 'This node cannot reach its database: check that it is running.';
  };
}
