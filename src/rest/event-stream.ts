import { ReadableStream } from 'node:stream/web';
import type { Caller } from '../accounts/caller.ts';
import { eventStreamHeaders } from '../core/http.ts';
import { heartbeatMilliseconds } from '../edits/follow.ts';
import type { Store } from '../store/store.ts';

/** Whoever has opened a stream. */
export interface Follower {
  caller: Caller;
  request: Request;
  /** Rejects once their credential has been revoked or has expired. */
  authenticate(): Promise<unknown>;
}

/** Answers with server-sent events. The signal that `frames` gets aborts when the follower goes or loses their credential, and when the server stops. */
export function eventStream(
  { events }: Store,
  { caller, request, authenticate }: Follower,
  frames: (signal: AbortSignal) => AsyncIterable<string>,
): Response {
  async function* body() {
    const ending = new AbortController();
    const end = () => ending.abort();
    const recheck = () => authenticate().catch(end);
    const onRevoked = (userId: string) => userId === caller.userId && recheck();
    const check = setInterval(recheck, heartbeatMilliseconds);
    events.on('closing', end).on('revoked', onRevoked);
    try {
      yield Buffer.from(': following\n\n');
      for await (const text of frames(AbortSignal.any([request.signal, ending.signal]))) yield Buffer.from(text);
    } finally {
      clearInterval(check);
      events.off('closing', end).off('revoked', onRevoked);
    }
  }
  return new Response(ReadableStream.from(body()), { headers: { ...eventStreamHeaders } });
}
