import { beforeEach, expect, test, vi } from 'vitest';
import { noRateLimit, password, publishBackend } from '../../support/app-backend.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion(noRateLimit);
const fields = { data: { type: 'json' }, file: { type: 'file' } };
const readBy = (read) => ({ collections: { notes: { fields, access: { read, create: 'anyone' } } } });

let app;
let ada;
beforeEach(async () => {
  app = await publishBackend(server.owner, readBy('signed-in'));
  ada = await app.live.signUp('ada@example.com');
});

const arrived = (stream, count) =>
  vi.waitFor(() => expect(stream.changes).toHaveLength(count), { timeout: 10_000, interval: 10 });
const updateAda = (args) => app.project.call('update_app_user', { email: 'ada@example.com', stage: 'live', ...args });

test('changes arrive in the order in which they were made, and text cannot forge an event', async () => {
  const stream = await ada.follow('notes');
  const data = '\n\nevent: change\ndata: {}\n\n';
  const changes = Array.from({ length: 120 }, () => ({ create: { data } }));
  const { ids } = await app.project.call('change_records', { collection: 'notes', stage: 'live', changes });
  await arrived(stream, 120);
  expect(stream.ready).toBe(true);
  expect(stream.changes.map(({ id, record }) => [id, record.data])).toEqual(ids.map((id) => [id, data]));
  stream.close();
});

test('each subscriber gets the file link that reading would give them', async () => {
  const readers = [ada, await app.admin()];
  const streams = await Promise.all(readers.map((reader) => reader.follow('notes')));
  vi.useFakeTimers({ toFake: ['Date'] });
  const { id } = await app.live.create('notes', {}, { file: new File(['a'], 'a.png') });
  const read = await Promise.all(readers.map((reader) => reader.read('notes', id)));
  vi.useRealTimers();
  for (const stream of streams) await arrived(stream, 1);
  expect(streams.map(({ changes }) => changes[0].record)).toEqual(read);
  expect(read[0].file.url).not.toBe(read[1].file.url);
  for (const stream of streams) stream.close();
});

test.each([
  ['sign-out', () => ada.request('POST', 'auth/sign-out')],
  ['a password change', () => ada.request('POST', 'auth/password', { currentPassword: password, password })],
  ['a reset', () => updateAda({ reset: true })],
  ['a change of role', () => updateAda({ role: 'admin' })],
  ['a change of rules', () => app.publish(readBy('admin'))],
  ['unpublishing', () => app.project.call('unpublish_project')],
  ['deleting the project', () => app.project.call('delete_project')],
  ['the server stopping', () => server.restart()],
])('a stream ends cleanly on %s, and gets nothing from after it', async (_, cause) => {
  const stream = await ada.follow('notes');
  await cause();
  await app.live.request('POST', 'data/notes', {});
  await stream.ended;
  expect([stream.status, stream.response.complete, stream.changes]).toEqual([200, true, []]);
});

test('a stream outlasts a sign-out elsewhere, an unpublished change of rules, and a publish that keeps them', async () => {
  const stream = await ada.follow('notes');
  await (await app.live.signIn('ada@example.com')).request('POST', 'auth/sign-out');
  await app.project.write({ 'backend.json': JSON.stringify(readBy('admin')) });
  await app.publish(readBy('signed-in'));
  await app.live.create('notes', {});
  await arrived(stream, 1);
  stream.close();
});

test('a reader that stops reading is dropped, and the others miss nothing', async () => {
  const [slow, quick] = [await ada.follow('notes'), await ada.follow('notes')];
  slow.response.pause();
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  let made = 0;
  for (; made < 200 && told.mock.calls.length === 0; made++)
    await app.live.create('notes', { data: 'x'.repeat(200_000) });
  expect(told).toHaveBeenCalledWith(expect.stringContaining('fell too far behind'));
  told.mockRestore();
  await arrived(quick, made);
  slow.response.resume();
  await slow.ended;
  expect(slow.changes.length).toBeLessThan(made);
  quick.close();
});
