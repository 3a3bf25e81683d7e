import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { send } from '../test/support/http.js';
import { within } from './waiting.ts';

const given = new Set<number>();

/** Below the range that the system hands out, so that nothing else gets the port while its server is down. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const probe = createServer().listen(port, '127.0.0.1');
  const isFree = await once(probe, 'listening').catch(() => false);
  await once(probe.close(), 'close');
  if (!isFree || given.has(port)) return freePort();
  given.add(port);
  return port;
}

export async function isHealthy(url: string, port: number): Promise<boolean> {
  return (await within(10, send(`${url}/healthz`, { port }))).status === 200;
}
