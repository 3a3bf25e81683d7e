import { eventStreamHeaders, serverEvent } from '../core/http.ts';
import type { Id } from './json-rpc.ts';

const beatSeconds = 10;

const event = (json: string) => serverEvent('message', json);

function beat(progressToken: Id | undefined, progress: number): string {
  if (progressToken === undefined) return ': still editing\n\n';
  const params = { progressToken, progress, message: `Still editing, ${progress}s so far` };
  return event(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params }));
}

/** Keeps a connection alive until `answer` is there, and sends that last. */
export function progressStream(
  answer: Promise<string>,
  progressToken: Id | undefined,
  headers?: Record<string, string>,
) {
  let timer: NodeJS.Timeout | undefined;
  let open = true;
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      let seconds = 0;
      timer = setInterval(() => {
        seconds += beatSeconds;
        stream.enqueue(Buffer.from(beat(progressToken, seconds)));
      }, beatSeconds * 1000);
      answer.then((json) => {
        clearInterval(timer);
        if (!open) return;
        stream.enqueue(Buffer.from(event(json)));
        stream.close();
      });
    },
    cancel() {
      open = false;
      clearInterval(timer);
    },
  });
  return new Response(body, { headers: { ...eventStreamHeaders, ...headers } });
}
