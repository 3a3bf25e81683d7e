import { log } from '../../core/log.ts';
import type { Store } from '../../store/store.ts';

const askingMilliseconds = 5 * 60_000;

/** Collects whenever a pass is due. The returned function stops that, and waits for the step under way. */
export function startCollecting(store: Store): () => Promise<void> {
  const stop = new AbortController();
  let underWay: Promise<void> | undefined;

  async function ask(): Promise<void> {
    try {
      await (await import('./collect.ts')).collectIfDue(store, stop.signal);
    } catch (error) {
      if (!stop.signal.aborted) log.warn({ err: error }, 'could not finish collecting');
    }
    underWay = undefined;
  }
  const timer = setInterval(() => {
    underWay ??= ask();
  }, askingMilliseconds).unref();

  return async () => {
    clearInterval(timer);
    stop.abort();
    await underWay;
  };
}
