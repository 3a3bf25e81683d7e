import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../core/refusal.ts';

/** Returns the port, which the system chooses if the setting is 0. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const sentences: Record<string, string> = {
      EADDRINUSE: `Port ${port} is taken: stop what is using it, or set SETHERION_PORT to another.`,
      EACCES: `Port ${port} needs more rights than this user has: set SETHERION_PORT to one above 1023.`,
    };
    throw new Refusal(
      'unavailable',
      sentences[code] ??
        `SETHERION_HOST is ${host}, where this machine cannot listen (${code}): use 127.0.0.1 or 0.0.0.0.`,
    );
  }
}
