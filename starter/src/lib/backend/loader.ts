import { pause, watch } from './live';
import { type BackendError, isPassing } from './request';

interface State<Value> {
  value?: Value;
  loading: boolean;
  loadingMore: boolean;
  error: BackendError | null;
}

/** A busy collection costs each page a few requests a second at most. */
const restMilliseconds = 300;
const retryMilliseconds = 5000;

/** Holds the answer to one question, and asks again when the collection changes, one request at a time. */
export function createLoader<Value>(
  collection: string | null,
  live: boolean,
  load: (collection: string, pages: number) => Promise<Value>,
) {
  let state: State<Value> = { loading: collection !== null, loadingMore: false, error: null };
  const listeners = new Set<() => void>();
  let pages = 1;
  let isStarted = false;
  let isBusy = false;
  let isStale = false;
  let unwatch: (() => void) | undefined;

  function update(change: Partial<State<Value>>) {
    state = { ...state, ...change };
    for (const listener of listeners) listener();
  }

  function rewatch(wantsStream: boolean) {
    const earlier = unwatch;
    unwatch = isStarted && collection !== null ? watch(collection, wantsStream, refresh) : undefined;
    earlier?.();
  }

  async function loadOnce(name: string) {
    const asked = pages;
    try {
      const value = await load(name, asked);
      update({ value, error: null, loading: false, loadingMore: pages > asked });
      rewatch(live);
    } catch (thrown) {
      const error = thrown as BackendError;
      // What was shown stays through a lost connection, but not through a refusal.
      update({ value: isPassing(error) ? state.value : undefined, error, loading: false, loadingMore: false });
      if (!isPassing(error)) return rewatch(false);
      isStale = true;
      await pause(retryMilliseconds);
    }
  }

  async function refresh() {
    isStale = true;
    if (isBusy || collection === null) return;
    isBusy = true;
    while (isStale && isStarted) {
      isStale = false;
      await loadOnce(collection);
      await pause(restMilliseconds);
    }
    isBusy = false;
  }

  return {
    getState: () => state,
    refresh,
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    start() {
      isStarted = true;
      rewatch(false);
      refresh();
      return () => {
        isStarted = false;
        rewatch(false);
      };
    },
    loadMore() {
      if (state.loading || state.loadingMore || collection === null) return;
      pages++;
      update({ loadingMore: true });
      refresh();
    },
  };
}
