import { setTimeout } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Services } from '../operations/operation.ts';

const patienceMilliseconds = 2000;

export type Readiness = ReturnType<typeof createReadiness>;

export function createReadiness(services: Services) {
  // Anyone may ask, so those who ask together share one query.
  let asking: Promise<boolean> | undefined;
  function databaseAnswers(): Promise<boolean> {
    asking ??= Promise.race([
      sql`select 1`.execute(services.store.db).then(() => true),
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
    if (services.draining) return 'This node is stopping: use another.';
    return (await databaseAnswers()) ? undefined : 'This node cannot reach its database: check that it is running.';
  };
}
