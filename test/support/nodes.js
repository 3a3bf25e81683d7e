import { once } from 'node:events';
import { readlinkSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { accountAt } from './account.js';
import { send } from './http.js';
import { commandLine, scratchFolder } from './process.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * `count` server processes, started together on one new Postgres database, each with a data folder and a port of its
 * own and all with one public address. Only for the postgres project, which alone runs test/server/cluster.
 */
export async function startNodes(count, { env, atEnd = onTestFinished } = {}) {
  const url = `http://localhost:${await freePort()}`;
  const cli = await commandLine({ env: { SETHERION_URL: url, ...env }, atEnd });
  const { installation } = cli;
  let key;

  /** One more node. `child.kill('SIGSTOP')` freezes it, and `stop(signal)` waits for its end. */
  async function add(more) {
    const dataDir = scratchFolder(atEnd);
    // Only to spare each node the same slow first build.
    symlinkSync(readlinkSync(join(installation.dataDir, 'cache')), join(dataDir, 'cache'), 'junction');
    const port = await freePort();
    const served = await cli.serve({ SETHERION_DATA_DIR: dataDir, SETHERION_PORT: String(port), ...more });
    key ??= served.key;
    const as = (apiKey) => accountAt({ url, port }, apiKey);
    return {
      ...served,
      port,
      as,
      get owner() {
        return as(key);
      },
      /** A request with no credential, to the platform or to an app. */
      visit: (address, options) => send(new URL(address, url), { port, ...options }),
    };
  }

  const nodes = await Promise.all(Array.from({ length: count }, () => add()));
  return { url, key, nodes, add, installation, run: cli.run };
}
