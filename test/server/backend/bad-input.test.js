import { connect } from 'node:net';
import { beforeAll, expect, test, vi } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { publishBackend } from '../../support/app-backend.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ env: { SETHERION_RATE_LIMIT: '1200' } });

const types = ['text', 'number', 'boolean', 'date', 'json', 'file'];
const fields = {
  ...Object.fromEntries(types.map((type) => [type, { type }])),
  select: { type: 'select', options: ['a'] },
  reference: { type: 'reference', collection: 'items' },
};
const access = { read: 'anyone', create: 'anyone', update: 'anyone' };

let app;
beforeAll(async () => {
  app = await publishBackend(server.owner, { collections: { items: { fields, access }, own: { fields } } });
});

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const bytes = (count) => new File([new Uint8Array(count)], 'a.bin');

test('no odd value is an error of the server', async () => {
  const odd = ['"\\u0000"', '"\\ud800"', '1e999', '{"toString":1}', '""', '"0000-01-01"', nested(7000)];
  for (const [at, name] of [...Object.keys(fields), 'id', 'updatedAt'].entries()) {
    const caller = await (at % 2 ? app.live : app.preview).signUp(`${name}@example.com`);
    const { id } = await caller.create('items', { json: [1] });
    for (const value of odd) {
      const answers = [
        await caller.raw('PATCH', `data/items/${id}`, { body: `{"${name}":${value}}` }),
        await caller.raw('PATCH', `data/items/${id}`, { body: `{"$expect":{"${name}":${value}}}` }),
      ];
      for (const test of [value, `{"in":[${value}]}`, `{"gt":${value}}`, `{"contains":${value}}`]) {
        answers.push(await caller.raw('GET', `data/items?sort=${name}&where={"${name}":${test}}`));
      }
      expect(Math.max(...answers.map(({ status }) => status)), `${name} ${value.slice(0, 20)}`).toBeLessThan(500);
    }
  }
}, 60_000);

test('$expect takes a value exactly, and JSON in any order of keys', async () => {
  const { id } = await app.live.create('items', { date: '2030-01-31T09:00:00Z', json: { a: 1, b: 2 } });
  const statusOf = async ($expect) => (await app.live.request('PATCH', `data/items/${id}`, { $expect })).status;
  expect(await statusOf({ date: '2030-01-31' })).toBe(409);
  expect(await statusOf({ date: '2030-01-31T10:00:00+01:00', json: { b: 2, a: 1 } })).toBe(200);
  expect(await statusOf({ json: { a: 1 } })).toBe(409);
});

test.each(['json', 'text', 'id', '$expect'])('a file sent as %s is refused', async (name) => {
  const { id } = await app.live.create('items', {});
  const { status, json } = await app.live.request('PATCH', `data/items/${id}`, {}, { [name]: bytes(10) });
  expect([status, json.error]).toEqual([400, expect.stringContaining('is not a file field')]);
});

test('a file may be empty or as large as the limit, and no larger', async () => {
  for (const size of [0, limits.app.uploadBytes]) {
    const { file } = await app.live.create('items', {}, { file: bytes(size) });
    expect((await server.visit(file.url)).bytes.length).toBe(size);
  }
  const { status, json } = await app.live.request(
    'POST',
    'data/items',
    {},
    { file: bytes(limits.app.uploadBytes + 1) },
  );
  expect([status, json.error]).toEqual([413, expect.stringMatching(/"a\.bin".* 25 MB/)]);
}, 60_000);

test('a form with more parts than a collection can have fields is refused unread', async () => {
  const parts = Object.fromEntries(Array.from({ length: limits.app.fieldsInCollection }, (_, n) => [`f${n}`, '']));
  expect((await app.live.request('POST', 'data/items', {}, parts)).status).toBe(201);
  expect((await app.live.request('POST', 'data/items', {}, { ...parts, more: '' })).status).toBe(413);
});

test('a form from someone who may not write is refused before it is parsed', async () => {
  const { id } = await (await app.live.signUp('ada@example.com')).create('own', {});
  const form = { headers: { 'content-type': 'multipart/form-data; boundary=x' }, body: Buffer.alloc(5_000_000) };
  const statusOf = async (method, path) => (await app.live.raw(method, `data/${path}`, form)).status;
  expect(await statusOf('POST', 'own')).toBe(401);
  expect(await statusOf('PATCH', `own/${id}`)).toBe(404);
  expect(await statusOf('POST', 'items')).toBe(400);
});

test('a stream whose caller left before its answer frees its place', async () => {
  const { token, follow } = await app.live.signUp('gone@example.com');
  const head = `GET /_api/live/items HTTP/1.1\r\nHost: ${new URL(app.live.address).host}\r\nAuthorization: Bearer ${token}\r\n\r\n`;
  const leave = () =>
    new Promise((resolve) => {
      const socket = connect(server.port, '127.0.0.1').on('close', resolve);
      socket.write(head, () => socket.destroy());
    });
  const { ofCaller } = limits.app.streams;
  await Promise.all(Array.from({ length: ofCaller }, leave));
  for (let open = 0; open < ofCaller; open++) {
    await vi.waitFor(async () => expect((await follow('items')).status).toBe(200), { timeout: 5000, interval: 200 });
  }
}, 60_000);
