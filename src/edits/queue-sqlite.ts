import type { Database } from '../store/schema.ts';
import type { Queue } from './queue.ts';
import { beginAttempt, openRuns } from './runs.ts';

/** With one process, the open runs that it has not taken are the queue. */
export function sqliteQueue(db: Database): Queue {
  const taken = new Set<string>();
  const nothingToDo = async () => {};

  return {
    add: nothingToDo,
    adopt: nothingToDo,
    close: nothingToDo,

    async take(passedOver) {
      const waiting = await openRuns(db)
        .select(['runs.id as runId', 'projects.userId'])
        .where('runs.id', 'not in', [...taken])
        .where('projects.userId', 'not in', passedOver)
        .orderBy('runs.startedAt')
        .limit(1)
        .executeTakeFirst();
      if (!waiting) return undefined;
      const run = await beginAttempt(db, waiting.runId);
      taken.add(waiting.runId);
      const forget = async () => void taken.delete(waiting.runId);
      return { run, ticket: { ...waiting, renew: nothingToDo, putBack: forget, remove: forget } };
    },
  };
}
