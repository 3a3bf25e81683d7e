import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { password, publishBackend } from '../../support/app-backend.js';
import { browserAt } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

/** Stands between the server and Postgres, and can drop every connection. */
async function startRelay(databaseUrl) {
  const url = new URL(databaseUrl);
  const [host, target, sockets] = [url.hostname, Number(url.port || 5432), new Set()];
  const relay = createServer((client) => {
    const pair = [client, connect(target, host)];
    for (const socket of pair) sockets.add(socket.on('error', () => {}));
    client.pipe(pair[1]).pipe(client);
  });
  const open = (port) => once(relay.listen(port, '127.0.0.1'), 'listening');
  await open(0);
  url.host = `127.0.0.1:${relay.address().port}`;
  return {
    url: url.href,
    reopen: () => open(Number(url.port)),
    cut() {
      relay.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

if (process.env.TEST_ENGINE === 'postgres') {
  test('while Postgres is away every door answers 503 with a sentence, and afterwards all works again', async () => {
    const relay = await startRelay(server.installation.env.SETHERION_DATABASE_URL);
    await server.restart({ SETHERION_DATABASE_URL: relay.url });
    onTestFinished(() => server.restart().then(relay.cut));
    const { live } = await publishBackend(server.owner, { collections: { notes: { fields: {} } } });
    const client = JSON.stringify({ redirect_uris: ['http://127.0.0.1/back'] });
    const doors = [
      () => server.owner.rest('GET', '/projects'),
      () => server.owner.mcp({ jsonrpc: '2.0', id: 1, method: 'ping' }),
      () => live.request('POST', 'auth/sign-in', { email: 'ana@example.com', password }),
      () => browserAt(server).send('POST', '/api/session/sign-in', { email: 'ana@example.com', password }),
      () => server.visit('/oauth/register', { method: 'POST', body: client }),
    ];
    const statuses = async () => (await Promise.all(doors.map((ask) => ask()))).map(({ status }) => status);
    expect(await statuses()).toEqual([200, 200, 401, 401, 201]);

    relay.cut();
    const answers = await Promise.all(doors.map((ask) => ask()));
    await relay.reopen();
    expect(answers.map(({ status, headers, text }) => [status, headers['retry-after'], text])).toEqual(
      doors.map(() => [503, '2', expect.stringContaining('database is not answering')]),
    );
    await expect.poll(statuses, { timeout: 10_000 }).toEqual([200, 200, 401, 401, 201]);
  });
} else {
  test('a database that cannot grow gives a sentence, saves nothing, and works once it can', async () => {
    const project = await server.owner.project();
    const mostPages = (pages) => sql`pragma max_page_count = ${sql.lit(pages)}`.execute(server.db());
    const changes = [{ path: 'a.txt', content: 'a'.repeat(2 ** 21) }];
    await mostPages(1);
    const { status, json } = await server.owner.rest('POST', `/projects/${project.id}/changes`, { changes });
    expect([status, json.code, json.error]).toEqual([507, 'disk_full', expect.stringContaining('disk is full')]);
    await mostPages(1_000_000);
    expect((await project.call('change_files', { changes })).version).toBe(2);
  });
}
