import { expect, test } from 'vitest';
import { collectExpired } from '../../../src/upkeep/collection/expired.ts';
import { accountAt, appSaying } from '../../support/account.js';
import { pausedEdit } from '../../support/edits.js';
import { newAssistant } from '../../support/oauth.js';
import { signUpPerson, tokenOf } from '../../support/person.js';
import { png } from '../../support/pictures.js';
import { commandLine } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });

const activityOf = async (account, query = '') => (await account.rest('GET', `/activity${query}`)).json;

test('names the key behind each change, also once it is revoked, and holds no content', async () => {
  const person = await signUpPerson(server);
  const { key, secret } = (await person.rest('POST', '/keys', { name: 'Laptop' })).json;
  const laptop = accountAt(server, secret);
  const app = await laptop.project('Bakery');
  const notes = { fields: { title: { type: 'text' } } };
  await app.write({
    'src/App.tsx': appSaying('Sourdough'),
    'backend.json': JSON.stringify({ collections: { notes } }),
  });
  await app.call('change_records', { collection: 'notes', changes: [{ create: { title: 'Sourdough' } }] });
  const { headers } = await laptop.rest('POST', `/projects/${app.id}/publish`);
  await app.call('list_files');
  await app.refused('restore_version', { version: 9 });
  await person.rest('DELETE', `/keys/${key.id}`);

  const result = await activityOf(person);
  const byKey = { credential: 'key', credentialId: key.id, credentialName: 'Laptop' };
  const inApp = { ...byKey, projectId: app.id, projectName: 'Bakery' };
  expect(result.activity).toMatchObject([
    { action: 'revoke_key', credential: 'session', subjectId: key.id },
    { ...inApp, action: 'publish_project', door: 'rest', version: 2, requestId: headers['x-request-id'] },
    { ...inApp, action: 'change_records', door: 'mcp', collection: 'notes' },
    { ...inApp, action: 'change_files', door: 'mcp', version: 2 },
    { ...inApp, action: 'create_project', door: 'mcp' },
    { action: 'create_key', credential: 'session', subjectId: key.id },
  ]);
  expect(JSON.stringify(result)).not.toMatch(/Sourdough|sth_/);
  expect((await activityOf(await server.newAccount())).activity).toEqual([]);
});

test('names a disconnected assistant, behind its upload link too, and the link does not', async () => {
  const person = await signUpPerson(server);
  const { access_token } = await (await newAssistant(server, { client_name: 'Claude' })).connect(person);
  const app = await accountAt(server, access_token).project('Bakery');
  const token = tokenOf((await app.call('get_upload_link', { path: 'public/logo.png' })).uploadUrl);
  const [{ id }] = (await person.rest('GET', '/connections')).json.connections;
  expect((await accountAt(server, token).rest('POST', '/upload', png())).status).toBe(200);
  await person.rest('DELETE', `/connections/${id}`);
  await person.send('POST', '/api/session/password', { current_password: person.password, password: 'a new harbour' });

  const assistant = { credential: 'token', credentialId: id, credentialName: 'Claude' };
  expect((await activityOf(person)).activity).toMatchObject([
    { action: 'set_password', credential: 'session' },
    { action: 'disconnect_assistant', subjectId: id },
    { ...assistant, action: 'upload_picture', door: 'upload-link', version: 2, projectName: 'Bakery' },
    { ...assistant, action: 'get_upload_link' },
    { ...assistant, action: 'create_project' },
    { action: 'approve_assistant', credential: 'session', subjectId: id },
  ]);
  expect(Buffer.from(token.split('.')[0], 'base64url').toString()).not.toContain('Claude');
});

test('an edit has one entry, from its start, and a refused edit has none', async () => {
  const account = await server.newAccount();
  const app = await account.project();
  const pause = pausedEdit(server.model, 'Rye');
  const edit = app.call('edit_project', { instruction: 'Say rye.' });
  await pause.reached;
  await app.refused('edit_project', { instruction: 'Say spelt.' });
  const during = await activityOf(account);
  expect(during.activity.map(({ action }) => action)).toEqual(['edit_project', 'create_project']);
  pause.release();
  await edit;
  expect(await activityOf(account)).toEqual(during);
  expect(JSON.stringify(during)).not.toMatch(/rye/i);
});

test('is paged, and forgets what is older than 90 days', async () => {
  const account = await server.newAccount();
  const app = await account.project('0');
  for (let step = 1; step <= 51; step++) await app.call('update_project', { name: String(step) });
  const [first, second] = [await activityOf(account), await activityOf(account, '?offset=50')];
  expect(first).toMatchObject({ total: 52, nextOffset: 50, keptDays: 90 });
  expect([...first.activity, ...second.activity].map(({ projectName }) => Number(projectName))).toEqual(
    Array.from({ length: 52 }, (_, index) => 51 - index),
  );

  for (const [index, days] of [89.9, 90.1].entries()) {
    const microseconds = Math.round(Date.now() - days * 86_400_000) * 1000;
    await server
      .db()
      .updateTable('activity')
      .set({ microseconds })
      .where('id', '=', second.activity[index].id)
      .execute();
  }
  expect((await activityOf(account)).total).toBe(51);
  await collectExpired({ store: { db: server.db() }, now: Date.now(), pause: async () => {} });
  const stored = server.db().selectFrom('activity').select('id').where('projectId', '=', app.id);
  expect(await stored.execute()).toHaveLength(51);
});

test('a key from the command line is in the record', async () => {
  const { run } = await commandLine({ env: server.installation.env });
  const { stdout } = await run(['key', 'create', '--email', 'cli@example.com']);
  expect((await activityOf(accountAt(server, stdout.trim()))).activity).toMatchObject([
    { action: 'create_key', door: 'command-line', credential: 'server' },
  ]);
});
