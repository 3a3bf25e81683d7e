import { randomUUID } from 'node:crypto';
import { globalAgent } from 'node:http';
import { afterAll, beforeAll } from 'vitest';
import { createKey } from '../../src/accounts/keys.ts';
import { ensureAccount } from '../../src/accounts/people.ts';
import { readSettings } from '../../src/core/settings.ts';
import { startServer } from '../../src/server/server.ts';
import { accountAt } from './account.js';
import { send } from './http.js';
import { createInstallation } from './installation.js';
import { startModel } from './model/server.js';

/** The real server, in this process, on a new installation. */
export async function startSetherion(env = {}) {
  const installation = await createInstallation();
  const start = (more) => startServer(readSettings({ ...installation.env, ...env, ...more }));
  let running = await start();
  const { port, welcome } = running;
  const { url } = running.services.addresses;

  return {
    url,
    port,
    welcome,
    installation,
    owner: accountAt({ url, port }, welcome.apiKey),
    /** For arranging what no interface can, such as the passing of time. */
    db: () => running.services.store.db,
    store: () => running.services.store,
    /** A request with no credential, to the platform or to an app. */
    visit: (address, options) => send(new URL(address, url), { port, ...options }),

    async newAccount(email = `${randomUUID()}@example.com`) {
      const { db } = running.services.store;
      return accountAt({ url, port }, await createKey(db, await ensureAccount(db, email), 'Test'));
    },

    async restart(more) {
      await running.close();
      // The client may not have heard yet that its idle connections are closed, and would use one.
      for (const socket of Object.values(globalAgent.freeSockets).flat()) socket.destroy();
      running = await start({ SETHERION_PORT: String(port), ...more });
    },

    async close() {
      await running.close();
      await installation.remove();
    },
  };
}

/** One server for a test file or block. With `model: true` it edits with the scripted model at `server.model`. */
export function useSetherion({ env = {}, model = false } = {}) {
  const server = {};
  beforeAll(async () => {
    if (model) server.model = await startModel({});
    Object.assign(server, await startSetherion({ ...server.model?.env, ...env }));
  });
  afterAll(async () => {
    await server.close?.();
    await server.model?.close();
  });
  return server;
}
