import { once } from 'node:events';
import type { Server } from 'node:http';

/** How long answers under way get to finish when the server stops. */
export const closingMilliseconds = 20_000;

/**
 * Gives the function that closes `http` once its answers are through. That calls `endWaits` again and again, since a
 * request that was still on its way in may begin to wait after the first call.
 */
export function prepareToDrain(http: Server): (endWaits: () => void) => Promise<void> {
  let answering = 0;
  const answered = () => answering--;
  http.on('request', (_, response) => {
    answering++;
    response.on('close', answered);
  });

  return async (endWaits) => {
    const closed = once(http.close(), 'close');
    const deadline = Date.now() + closingMilliseconds;
    const sweep = setInterval(() => {
      endWaits();
      // Node does not count as idle a connection that a browser has opened ahead of need.
      if (answering === 0 || Date.now() > deadline) http.closeAllConnections();
      else http.closeIdleConnections();
    }, 20);
    endWaits();
    await closed;
    clearInterval(sweep);
  };
}
