import type { Run } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { readRun } from './runs.ts';

/** How often a stream with nothing to tell shows that it is alive. */
export const heartbeatMilliseconds = 10_000;

export type Followed = { number: number; type: string; data: string } | { done: Run } | 'quiet';

/**
 * A run's events after the one numbered `after`, as they are stored, and last the finished run.
 * It ends early when the caller goes, or when this process stops working on the run.
 */
export async function* followRun(
  { db, events }: Store,
  runId: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<Followed> {
  let wake = (_news: boolean) => {};
  let stopped = false;
  let last = after;
  const onProgress = () => wake(true);
  const onStop = () => {
    stopped = true;
    wake(true);
  };
  events.on(`progress:${runId}`, onProgress).on(`run:${runId}`, onStop);
  signal.addEventListener('abort', onStop);
  try {
    while (!signal.aborted) {
      const woken = Promise.withResolvers<boolean>();
      wake = woken.resolve;
      const isLastLook = stopped;
      // The run is read first: once it is done it gets no more events.
      const run = await readRun(db, runId);
      const stored = db.selectFrom('runEvents').select(['number', 'type', 'data']).where('runId', '=', runId);
      for (const event of await stored.where('number', '>', last).orderBy('number').execute()) {
        last = event.number;
        yield event;
      }
      if (run.status === 'done') return yield { done: run };
      if (isLastLook) return;
      const timer = setTimeout(woken.resolve, heartbeatMilliseconds, false);
      const news = await woken.promise;
      clearTimeout(timer);
      if (!news) yield 'quiet';
    }
  } finally {
    events.off(`progress:${runId}`, onProgress).off(`run:${runId}`, onStop);
    signal.removeEventListener('abort', onStop);
  }
}
