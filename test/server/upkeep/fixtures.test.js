import { afterEach, expect, test, vi } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { chosenModel } from '../../../src/edits/model-choice.ts';
import { restoreBackup } from '../../../src/upkeep/backup/restore.ts';
import { appSaying } from '../../support/account.js';
import { password } from '../../support/app-backend.js';
import { assistantWith, statusWith } from '../../support/oauth.js';
import { browserAt } from '../../support/person.js';
import { emptyPlace, fixtures, scriptsAt, serveAt } from './support.js';

afterEach(() => vi.useRealTimers());

test.each(fixtures)('$name opens whole', async ({ file, known }) => {
  // Its sessions, tokens and links expire.
  vi.useFakeTimers({ toFake: ['Date'], now: known.madeAt + 60_000, shouldAdvanceTime: true });
  const env = { ...(await emptyPlace()), SETHERION_URL: known.url };
  await restoreBackup(readSettings(env), file);
  const server = await serveAt(env);
  expect(server.welcome).toBeUndefined();

  const owner = server.as(known.ownerKey);
  const call = (tool, args) => owner.call(tool, { project_id: known.projectId, ...args });
  expect((await owner.call('list_projects')).projects.map(({ name }) => name)).toEqual([
    'Café Zoë',
    'Welcome to Setherion',
  ]);
  expect((await owner.rest('GET', '/trash')).json.projects).toMatchObject([{ name: 'Thrown away' }]);
  expect((await server.as(known.memberKey).call('list_projects')).total).toBe(0);
  expect((await browserAt(server, known.memberCookie).rest('GET', '/connections')).json.connections).toHaveLength(1);
  const credentials = { email: 'member@example.com', password: known.memberPassword };
  expect((await browserAt(server).send('POST', '/api/session/sign-in', credentials)).status).toBe(200);
  expect(await statusWith(server, { access_token: known.accessToken })).toBe(200);
  const refreshed = await assistantWith(server, known.clientId).refresh({ refresh_token: known.refreshToken });
  expect(await statusWith(server, refreshed.json)).toBe(200);
  expect(JSON.stringify(await chosenModel(server.services))).toContain(known.modelKey);

  const { project } = await call('get_project');
  expect(project).toMatchObject({ version: 4, publishedVersion: 4, domain: { verified: true } });
  expect(await scriptsAt(server, project.url)).toContain('Open today');
  expect(await scriptsAt(server, 'http://cafe.example.com')).toContain('Open today');
  expect((await call('read_file', { path: 'src/App.tsx', version: 3 })).content).toBe(appSaying('Never published'));
  expect(await call('edit_status')).toMatchObject({ runId: known.runId, status: 'done', version: 4 });
  const [pictureUrl] = (await owner.rest('GET', `/projects/${project.id}/edits`)).text.match(
    /http[^"]+\/api\/links\/[^"]+/,
  );
  expect((await server.visit(pictureUrl)).headers['content-type']).toBe('image/png');
  expect((await server.visit(known.exportUrl)).text).toMatch(/^PK/);

  const inApp = (path, body) =>
    server.visit(`${project.url}/_api/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${known.customerToken}` },
      body: JSON.stringify(body),
    });
  const [order] = (await inApp('data/orders')).json.records;
  expect(order).toMatchObject({ item: 'Crème brûlée \u2028 🍮', paid: true });
  expect([...(await server.visit(order.receipt.url)).bytes]).toEqual([0, 255, 10, 128]);
  expect((await inApp('auth/sign-in', { email: 'ada@example.com', password })).status).toBe(200);
  expect((await inApp('data/orders', { item: order.item })).status).toBe(409);
  expect((await inApp('data/orders', { item: 'Tea' })).json.ok).toBe(true);
  const changes = [{ path: 'src/App.tsx', content: appSaying('Restored') }];
  expect(await call('change_files', { changes })).toMatchObject({ version: 5, working: true });
});
