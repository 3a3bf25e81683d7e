import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { sha256 } from '../../../src/core/tree.ts';
import { publishBackend } from '../../support/app-backend.js';
import { editWith, headingEdit, held } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';
import { entriesOf, site, zipOf } from '../transfer/support.js';

const env = { SETHERION_ACCOUNT_PROJECTS: '3', SETHERION_ACCOUNT_STORAGE_MB: '3', SETHERION_ACCOUNT_STREAMS: '2' };
const server = useSetherion({ model: true, env: { ...env, SETHERION_EDITS_AT_ONCE: '1' } });

const megabyteOf = (letter) => letter.repeat(2 ** 20);
const create = (account, args) => account.rest('POST', '/projects', { name: 'App', ...args });
const statusesOf = async (requests) => (await Promise.all(requests)).map(({ status }) => status).sort();

test('simultaneous creations stop at the limit of projects, and deleting one makes room', async () => {
  const account = await server.newAccount();
  const first = await account.project();
  expect(await statusesOf(Array.from({ length: 6 }, () => create(account)))).toEqual([200, 200, 409, 409, 409, 409]);
  expect((await create(account, { from_project_id: first.id })).json.code).toBe('over_quota');
  expect(await account.refused('create_project', { name: 'App' })).toContain('limit of 3 projects: delete one');
  expect((await create(await server.newAccount())).status).toBe(200);

  await first.call('delete_project');
  const last = await account.project();
  const restore = () => account.rest('POST', `/trash/${first.id}/restore`);
  expect((await restore()).json.code).toBe('over_quota');
  await last.call('delete_project');
  expect((await restore()).status).toBe(200);
  expect((await account.call('list_projects')).total).toBe(3);
});

test('versions and copies fill the storage, also at the same moment, and a refused change saves nothing', async () => {
  const account = await server.newAccount();
  const projects = [await account.project(), await account.project()];
  await projects[0].write({ 'a.txt': megabyteOf('a') });
  const changes = [{ path: 'a.txt', content: megabyteOf('b') }];
  const writes = projects.map(({ id }) => account.rest('POST', `/projects/${id}/changes`, { changes }));
  expect(await statusesOf(writes)).toEqual([200, 409]);
  const versions = await Promise.all(projects.map(async ({ call }) => (await call('get_project')).project.version));
  expect(versions[0] + versions[1]).toBe(4);

  const copy = { name: 'Copy', from_project_id: projects[0].id };
  expect(await account.refused('create_project', copy)).toContain('past its 3 MB of storage');
  await projects[0].call('delete_project');
  expect(await projects[1].write({ 'b.txt': megabyteOf('c') })).toMatchObject({ ok: true });
});

test('an edit spends no tokens once the storage is full, even if it filled while the edit waited', async () => {
  const account = await server.newAccount();
  const [first, waiting, large] = [await account.project(), await account.project(), await account.project()];
  const pause = held({ text: 'Answered.' });
  server.model.script(pause.reply);
  await first.call('edit_project', { instruction: 'A question.', wait: 0 });
  await pause.reached;
  await waiting.call('edit_project', { instruction: 'Say open.', wait: 0 });
  const { bytes } = await server
    .db()
    .selectFrom('projectUsage')
    .select('bytes')
    .where('projectId', '=', large.id)
    .executeTakeFirstOrThrow();
  await large.write({ 'a.txt': 'a'.repeat(3 * 2 ** 20 - 3 * bytes - 1000) });
  pause.release();

  expect(await waiting.refused('edit_status', { wait: 50 })).toContain('past its 3 MB of storage');
  const { status, json } = await account.rest('POST', `/projects/${waiting.id}/edits`, { prompt: 'Say open.' });
  expect([status, json.code, server.model.requests.length]).toEqual([409, 'over_quota', 1]);
  await large.call('delete_project');
  expect((await editWith(server, waiting, headingEdit('Open'), { account })).run).toMatchObject({ version: 2 });
});

test('the trash is not storage without end', async () => {
  const account = await server.newAccount();
  const fill = (project) => project.write({ 'a.txt': 'a'.repeat(2.5 * 2 ** 20) });
  for (const _ of [1, 2]) {
    const project = await account.project();
    await fill(project);
    await project.call('delete_project');
  }
  await expect(fill(await account.project())).rejects.toThrow('an overfull trash counts too');
});

test("an app's uploads count, and deleting them makes room", async () => {
  const access = { read: 'anyone', create: 'anyone', delete: 'anyone' };
  const collections = { photos: { fields: { file: { type: 'file' } }, access } };
  const { live } = await publishBackend(await server.newAccount(), { collections });
  const file = new File([megabyteOf('a')], 'a.txt');
  const { id } = await live.create('photos', {}, { file });
  await live.create('photos', {}, { file });
  expect((await live.request('POST', 'data/photos', {}, { file })).json.code).toBe('over_quota');
  expect((await live.request('GET', 'data/photos')).json.records).toHaveLength(2);
  await live.request('DELETE', `data/photos/${id}`);
  expect((await live.request('POST', 'data/photos', {}, { file })).json.ok).toBe(true);
});

async function follow({ key }, path = '/events') {
  const headers = { authorization: `Bearer ${key}` };
  const request = get({ host: '127.0.0.1', port: server.port, path: `/api/v1${path}`, headers, agent: false });
  const [response] = await once(request, 'response');
  return response.on('error', () => {});
}

test('an account has only so many streams open, over REST and MCP together', async () => {
  const account = await server.newAccount();
  for (const _ of [1, 2, 3]) {
    expect((await account.rest('GET', '/projects/none/events')).status).toBe(404);
    expect((await account.rest('HEAD', '/events')).status).toBe(200);
  }
  const open = [await follow(account), await follow(account), await follow(await server.newAccount())];
  expect(open.map(({ statusCode }) => statusCode)).toEqual([200, 200, 200]);

  const { status, headers, json } = await account.rest('GET', '/events');
  expect([status, headers['retry-after'], json.error]).toEqual([429, '30', expect.stringContaining('2 open streams')]);
  const params = { name: 'edit_project', arguments: { project_id: 'none', instruction: 'Make it green' } };
  const edit = () =>
    account.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }, { accept: 'text/event-stream' });
  expect((await edit()).text).toMatch(/2 open streams.*"isError":true/);

  open[0].destroy();
  await expect.poll(async () => (await edit()).text).toContain('was not found');
  expect((await edit()).text).toContain('was not found');
  for (const response of open) response.destroy();
});

test('0 turns a limit off, and what was added meanwhile counts once it is on again', async () => {
  await server.restart({ SETHERION_ACCOUNT_PROJECTS: '0', SETHERION_ACCOUNT_STORAGE_MB: '0' });
  const account = await server.newAccount();
  const project = await account.project();
  await project.write({ 'a.txt': megabyteOf('a').repeat(4) });
  expect(await statusesOf([1, 2, 3].map(() => create(account)))).toEqual([200, 200, 200]);
  await server.restart();
  expect(await account.refused('create_project', { name: 'App' })).toContain('limit of 3 projects');
  await expect(project.write({ 'b.txt': 'b' })).rejects.toThrow('3 MB of storage');
  expect(await project.call('change_files', { changes: [{ path: 'a.txt', delete: true }] })).toMatchObject({
    ok: true,
  });
});

test('a heavy import that the account has no room for leaves no content behind', async () => {
  const account = await server.newAccount();
  const film = Buffer.alloc(20e6, 'f');
  const { json } = await account.rest('POST', '/imports', zipOf(entriesOf({ ...site, 'public/film.mp4': film })));
  expect(json).toMatchObject({ code: 'over_quota', error: expect.stringContaining('past its 3 MB of storage') });
  expect(await server.db().selectFrom('blobs').select('hash').where('hash', '=', sha256(film)).execute()).toEqual([]);
});
