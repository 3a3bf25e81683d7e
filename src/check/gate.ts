import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { AppHandler } from './types.ts';

/** The one name that the browser can resolve. */
export const gateHost = 'gate.invalid';

export type Gate = Awaited<ReturnType<typeof openGate>>;

/** A proxy that forwards nothing: it answers the app's made-up origin itself, and hangs up on everything else. */
export async function openGate(handle: AppHandler) {
  // Browsers treat names under localhost as secure. The label keeps other programs on this machine out.
  const origin = `http://${randomBytes(12).toString('hex')}.localhost`;
  let unanswered = 0;
  let lastAnswerAt = 0;

  const answer = getRequestListener(
    async (request) => {
      unanswered++;
      try {
        return await handle(request);
      } finally {
        unanswered--;
        lastAnswerAt = performance.now();
      }
    },
    { overrideGlobalObjects: false },
  );
  // With no listener for it, Node closes a CONNECT, which is how HTTPS, WebSockets and TURN would leave.
  const server = createServer((incoming, outgoing) =>
    incoming.url?.startsWith(`${origin}/`) ? answer(incoming, outgoing) : incoming.socket.destroy(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin,
    // Without that rule, Chromium goes to loopback addresses directly.
    proxy: { server: `http://${gateHost}:${(server.address() as AddressInfo).port}`, bypass: '<-loopback>' },
    /** When the app last got an answer. An open stream counts as answered. */
    busyAt: () => (unanswered > 0 ? performance.now() : lastAnswerAt),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
