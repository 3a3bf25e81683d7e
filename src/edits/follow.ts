import { isOutage } from '../core/unexpected.ts';
import type { Events } from '../store/events.ts';
import type { Run } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { readRun } from './runs.ts';

/** How often a stream with nothing to tell shows that it is alive. */
export const heartbeatMilliseconds = 10_000;

/** How soon a follower looks again after finding the database away. */
const retryMilliseconds = 1000;

export type Followed = { number: number; type: string; data: string } | { done: Run } | 'quiet';

/** Keeps news from the moment that it is made, so that none is missed between a look and the wait after it. */
function watch(events: Events, names: (`run:${string}` | `progress:${string}`)[], signal: AbortSignal) {
  const heard = [...names, 'reset' as const];
  let hasNews = false;
  let closing = false;
  let wake = () => {};
  const onNews = () => {
    hasNews = true;
    wake();
  };
  const onClosing = () => {
    closing = true;
    onNews();
  };
  for (const name of heard) events.on(name, onNews);
  events.on('closing', onClosing);
  signal.addEventListener('abort', onNews);

  return {
    /** The caller has gone, or this node is stopping. */
    isOver: () => closing || signal.aborted,

    /** Whether news came in that time, or since the last call. */
    async news(milliseconds: number): Promise<boolean> {
      if (!hasNews) {
        const woken = Promise.withResolvers<void>();
        wake = woken.resolve;
        const timer = setTimeout(wake, milliseconds);
        await woken.promise;
        clearTimeout(timer);
      }
      const had = hasNews;
      hasNews = false;
      return had;
    },

    end(): void {
      for (const name of heard) events.off(name, onNews);
      events.off('closing', onClosing);
      signal.removeEventListener('abort', onNews);
    },
  };
}

function unlessOutage(error: unknown): undefined {
  if (!isOutage(error)) throw error;
}

/** The run once it is done, or as it is when the time is up, the caller has gone or this node stops. */
export async function waitForRun({ db, events }: Store, id: string, seconds: number, signal: AbortSignal) {
  const deadline = Date.now() + seconds * 1000;
  const watcher = watch(events, [`run:${id}`], signal);
  try {
    let run = await readRun(db, id);
    let patience = Infinity;
    while (run.status === 'running' && Date.now() < deadline && !watcher.isOver()) {
      await watcher.news(Math.min(patience, deadline - Date.now()));
      const seen = await readRun(db, id).catch(unlessOutage);
      patience = seen ? Infinity : retryMilliseconds;
      run = seen ?? run;
    }
    return run;
  } finally {
    watcher.end();
  }
}

async function look({ db }: Store, runId: string, after: number) {
  // The run is read first: once it is done it gets no more events.
  const run = await readRun(db, runId);
  const all = db.selectFrom('runEvents').select(['number', 'type', 'data']).where('runId', '=', runId);
  return { run, stored: await all.where('number', '>', after).orderBy('number').execute() };
}

/**
 * A run's events after the one numbered `after`, as they are stored, and last the finished run, whichever nodes work
 * on it. It ends early when the caller goes, or when this node stops.
 */
export async function* followRun(
  store: Store,
  runId: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<Followed> {
  const watcher = watch(store.events, [`run:${runId}`, `progress:${runId}`], signal);
  let last = after;
  try {
    while (!watcher.isOver()) {
      const seen = await look(store, runId, last).catch(unlessOutage);
      for (const event of seen?.stored ?? []) {
        last = event.number;
        yield event;
      }
      if (seen?.run.status === 'done') return yield { done: seen.run };
      if (!(await watcher.news(seen ? heartbeatMilliseconds : retryMilliseconds))) yield 'quiet';
    }
  } finally {
    watcher.end();
  }
}
