import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { appWith, fromApp, menu, withPhoto } from './support.js';

const server = useSetherion();
const names = (records) => records.map(({ name }) => name).sort();

test('changes apply all or none, past every rule, in one stage', async () => {
  const app = await appWith(server, { menu: { ...menu, access: { read: 'nobody', create: 'nobody' } } });
  const { ids } = await app.create([{ name: 'Tea', unitPrice: 2 }, { name: 'Bun' }]);
  const changes = [
    { id: ids[0], update: { unitPrice: null }, create: null },
    { id: ids[1], delete: true },
  ];
  const refused = (last) => app.refused('change_records', { collection: 'menu', changes: [...changes, last] });
  expect(await refused({ create: { unitPrice: 'two' } })).toMatch(/changes\[2\].*unitPrice/);
  expect(await refused({ id: ids[0] })).toContain('changes[2] is none of');
  expect(names(await app.list())).toEqual(['Bun', 'Tea']);

  expect((await app.call('change_records', { collection: 'menu', changes })).ids).toEqual(ids);
  expect(await app.list()).toMatchObject([{ name: 'Tea', unitPrice: null }]);
  expect(await app.list({ stage: 'preview' })).toEqual([]);
  expect(await app.refused('list_records', { collection: 'meun' })).toContain('menu, users');
});

test('a model may fill in every field of a change', async () => {
  const app = await appWith(server);
  const blanks = { id: '', create: {}, update: {}, delete: false };
  const change = (...changes) =>
    app.call('change_records', { collection: 'menu', changes: changes.map((one) => ({ ...blanks, ...one })) });
  const { ids } = await change({ create: { name: 'Tea' } }, { create: { name: 'Bun' } });
  await change({ id: ids[0], update: { name: 'Chai' } }, { id: ids[1], delete: true });
  expect(names(await app.list())).toEqual(['Chai']);
  await expect(change({ id: ids[0], update: { name: 'Tea' }, delete: true })).rejects.toThrow('is none of');
  for (const nothing of [{}, { id: ids[0] }]) await expect(change(nothing)).rejects.toThrow('is none of');
});

test('pages stay under 40,000 characters, and reach every record', async () => {
  const app = await appWith(server);
  const huge = [{ name: '"\u0001😀'.repeat(15_000), extra: Array(9000).fill('"') }, { name: 'x'.repeat(200_000) }];
  const { ids } = await app.create([...huge, ...Array(130).fill({ name: 'y'.repeat(500) })]);
  const seen = [];
  for (let offset = 0; offset !== null; ) {
    const page = await app.call('list_records', { collection: 'menu', offset });
    expect(JSON.stringify(page).length).toBeLessThan(40_000);
    seen.push(...page.records);
    offset = page.nextOffset;
  }
  expect(seen.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  expect(seen.flatMap((record) => record.$shortened ?? []).sort()).toEqual(['extra', 'name', 'name']);
});

test('an upload is a signed link that cannot run', async () => {
  const app = await appWith(server);
  await fromApp(server, app.previewUrl, 'data/menu', withPhoto({}, 'page.html', '<script></script>'));
  const [{ id, photo }] = await app.list({ stage: 'preview' });
  expect(photo).toEqual({ name: 'page.html', type: expect.any(String), bytes: 17, url: expect.any(String) });
  const { text, headers } = await server.visit(photo.url);
  expect([text, headers['content-type']]).toEqual(['<script></script>', 'application/octet-stream']);
  await app.call('change_records', { collection: 'menu', stage: 'preview', changes: [{ id, update: { photo } }] });
  expect(await app.list({ stage: 'preview' })).toMatchObject([{ photo: { bytes: 17 } }]);
});

test('live data outlasts its collection, the backend and publishing, and a copy has none', async () => {
  const app = await appWith(server);
  await app.call('publish_project');
  await app.create([{ name: 'Tea' }]);
  const { project: copy } = await server.owner.call('create_project', { name: 'Copy', from_project_id: app.id });
  expect((await server.owner.call('list_records', { project_id: copy.id, collection: 'menu' })).total).toBe(0);

  await app.declare({ notes: { fields: { title: { type: 'text' } } } });
  await app.call('publish_project');
  expect((await app.rest('GET', '/data')).json.collections).toMatchObject([
    { name: 'notes', records: 0, inUse: true, fields: [{ name: 'title', type: 'text' }], access: { read: 'owner' } },
    { name: 'menu', records: 1, inUse: false },
  ]);
  await app.call('change_files', { changes: [{ path: 'backend.json', delete: true }] });
  await app.call('publish_project');
  await app.call('unpublish_project');
  const [{ id, name }] = await app.list();
  expect(name).toBe('Tea');
  await app.call('change_records', { collection: 'menu', changes: [{ id, delete: true }] });
  expect(await app.list()).toEqual([]);
});

test("looking at live data before publishing leaves a draft's seeds out of it", async () => {
  const app = await appWith(server, { menu: { ...menu, seed: [{ name: 'Draft' }] } });
  expect(await app.list()).toEqual([]);
  await app.declare({ menu: { ...menu, seed: [{ name: 'Final' }] } });
  await app.call('publish_project');
  expect(names(await app.list())).toEqual(['Final']);
});

test('an admin who is made before the first publish can sign in after it', async () => {
  const app = await appWith(server);
  const email = 'ana@example.com';
  const { passwordUrl, message } = await app.call('update_app_user', { email, role: 'admin' });
  expect(message).toContain('once the live app is up');
  const { url } = await app.call('publish_project');
  expect((await server.visit(passwordUrl)).status).toBe(200);
  const password = 'correct horse';
  await fromApp(server, url, 'auth/reset', { token: new URL(passwordUrl).hash.slice(1), password });
  const { user } = await fromApp(server, url, 'auth/sign-in', { email, password });
  expect(user.role).toBe('admin');
  expect(await app.list({ collection: 'users' })).toEqual([user]);
  expect(await app.list({ collection: 'users', stage: 'preview' })).toEqual([]);
});

test('an app with no backend says so', async () => {
  const project = await server.owner.project();
  expect(await project.refused('list_records', { collection: 'menu' })).toContain('backend.json');
  expect((await server.owner.rest('GET', `/projects/${project.id}/data`)).json.collections).toEqual([]);
});
