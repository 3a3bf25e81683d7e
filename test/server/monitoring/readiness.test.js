import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { startServer } from '../../../src/server/server.ts';
import { send } from '../../support/http.js';
import { createInstallation } from '../../support/installation.js';

test('a node is ready while its database answers and it is not stopping', async () => {
  const installation = await createInstallation();
  const { port, services, close } = await startServer(readSettings(installation.env));
  onTestFinished(() => close().then(installation.remove));
  const probe = (path) => send(`http://127.0.0.1:${port}${path}`);
  expect((await probe('/readyz')).json).toEqual({ ok: true });

  // With every connection taken, the database is as silent as one that has gone.
  const gate = Promise.withResolvers();
  const holders = Array.from({ length: 50 }, () => services.store.db.connection().execute(() => gate.promise));
  const [silent, alive] = [await probe('/readyz'), await probe('/healthz')];
  gate.resolve();
  await Promise.all(holders);
  expect(silent).toMatchObject({ status: 503, json: { error: expect.stringContaining('database') } });
  expect(alive.status).toBe(200);
  expect((await probe('/readyz')).status).toBe(200);

  services.draining = true;
  expect(await probe('/readyz')).toMatchObject({ status: 503, json: { error: expect.stringContaining('stopping') } });
});
