import { getSession, onSessionChange, request } from './session';

/** Over HTTP/1.1 a browser has six connections to a server, for all its tabs, and a stream holds one. */
const streamSlots = ['setherion-stream-1', 'setherion-stream-2', 'setherion-stream-3'];
const refetchMilliseconds = 5000;

const slotsInUse = new Set<string>();
const watchers = new Set<{ collection: string; live: boolean; changed: () => void }>();
const followed = new Map<string, { token: string | null; stop: AbortController }>();

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function notify(collection: string, liveOnly = false): void {
  for (const watcher of [...watchers])
    if (watcher.collection === collection && (watcher.live || !liveOnly)) watcher.changed();
}

/** Runs `use` if a slot is free. Locks count slots across tabs, but pages that are not secure have none. */
async function inFreeSlot(use: () => Promise<void>): Promise<void> {
  const run = () => use().then(() => true);
  for (const slot of streamSlots) {
    if (slotsInUse.has(slot)) continue;
    slotsInUse.add(slot);
    const attempt = navigator.locks?.request(slot, { ifAvailable: true }, (lock) => lock && run()) ?? run();
    if (await attempt.finally(() => slotsInUse.delete(slot))) return;
  }
}

/** Any event means "fetch again", `ready` included, since a change may have come before the stream opened. */
async function readStream(collection: string, signal: AbortSignal, onEvent: () => void): Promise<void> {
  const { body } = await request(`live/${encodeURIComponent(collection)}`, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    if (lines.some((line) => line.startsWith('event:'))) onEvent();
  }
}

async function follow(collection: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let streamed = false;
    const onEvent = () => {
      streamed = true;
      notify(collection, true);
    };
    // With no slot, or a stream that fails, this loop is what refetches.
    await inFreeSlot(() => readStream(collection, signal, onEvent)).catch(() => {});
    if (!streamed && !signal.aborted) notify(collection, true);
    await pause(streamed ? 500 + Math.random() * 1000 : refetchMilliseconds);
  }
}

/** Keeps one stream for each collection that is watched, as the present user, and none in a hidden tab. */
function arrangeStreams(): void {
  const { token } = getSession();
  const wanted = new Set([...watchers].filter(({ live }) => live && !document.hidden).map((each) => each.collection));
  for (const [collection, stream] of followed) {
    if (wanted.has(collection) && stream.token === token) continue;
    stream.stop.abort();
    followed.delete(collection);
  }
  for (const collection of wanted) {
    if (followed.has(collection)) continue;
    const stop = new AbortController();
    followed.set(collection, { token, stop });
    // By then the streams that just stopped have given up their slots, and the last user's watchers have left.
    pause(50).then(() => follow(collection, stop.signal));
  }
}

/** Calls `changed` after this page's own writes to the collection and, if `live`, after anyone's. */
export function watch(collection: string, live: boolean, changed: () => void): () => void {
  const watcher = { collection, live, changed };
  watchers.add(watcher);
  document.addEventListener('visibilitychange', arrangeStreams);
  onSessionChange(arrangeStreams);
  arrangeStreams();
  return () => {
    watchers.delete(watcher);
    arrangeStreams();
  };
}
