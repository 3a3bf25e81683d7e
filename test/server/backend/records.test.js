import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { copyRecords } from '../../../src/backend/records/copy.ts';
import { eachRecord, hasRecords, listRecords } from '../../../src/backend/records/read.ts';
import { Upload } from '../../../src/backend/records/upload.ts';
import { dayMilliseconds, limits } from '../../../src/core/limits.ts';
import { newUser, openToAll, projectOwner, useRecords, visitor } from '../../support/records.js';

const records = useRecords();
const [ada, bo, admin] = [newUser(), newUser(), newUser(true)];
const [text, number] = [{ type: 'text' }, { type: 'number' }];
const refusalOf = (promise) =>
  promise.then(
    () => expect.unreachable('It was not refused.'),
    (error) => error,
  );
const codeOf = async (promise) => (await refusalOf(promise)).code;
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const successes = async (promises) => (await Promise.allSettled(promises)).filter(({ value }) => value).length;
const photo = () => new Upload('a.png', 'image/png', Buffer.from('picture'));

describe('access', () => {
  test('lists, totals, searches and changes treat a hidden record as missing', async () => {
    const notes = records.collection({ fields: { title: text }, access: { update: 'anyone' } });
    const { id } = await notes.create({ title: 'secret', owner: bo.id }, ada);
    for (const actor of [bo, visitor]) {
      for (const query of [{}, { search: 'secret' }, { where: { id } }, { where: { owner: ada.id } }]) {
        expect(await notes.list({ ...query, total: true }, actor)).toEqual({ records: [], nextCursor: null, total: 0 });
      }
      expect(await codeOf(notes.get(id, actor))).toBe('not_found');
      expect(await codeOf(notes.update(id, { $expect: { title: 'guess' } }, actor))).toBe('not_found');
    }
    for (const actor of [ada, admin]) expect(await notes.values('id', { where: { id } }, actor)).toEqual([id]);
  });

  test('a reference to a hidden record answers as one to a missing record does', async () => {
    const notes = records.collection({ fields: { title: text }, access: {} });
    const others = { [notes.name]: { fields: { title: text } } };
    const pins = records.collection(
      { fields: { note: { type: 'reference', collection: notes.name } } },
      undefined,
      others,
    );
    const note = await notes.create({ title: 'Mine' }, ada);
    const hidden = await refusalOf(pins.create({ note: note.id }, bo));
    expect(hidden.message).toBe((await refusalOf(pins.create({ note: randomUUID() }, bo))).message);
    const pin = await pins.create({ note: note.id }, ada);
    expect((await pins.get(pin.id, ada, ['note'])).expanded).toEqual({ note });
    expect((await pins.get(pin.id, bo, ['note'])).expanded).toEqual({ note: null });
  });

  test('only an admin changes an admin-only field, though anyone may send it back', async () => {
    const orders = records.collection({ fields: { note: text, paid: { ...number, default: 0, write: 'admin' } } });
    expect(await codeOf(orders.create({ paid: 5 }, ada))).toBe('forbidden');
    const order = await orders.create({}, ada);
    for (const paid of [5, null, { $increment: 1 }])
      expect(await codeOf(orders.update(order.id, { paid }, ada))).toBe('forbidden');
    expect(await orders.update(order.id, { ...order, note: 'Hot' }, ada)).toMatchObject({ note: 'Hot', paid: 0 });
    expect(await orders.update(order.id, { paid: 5 }, admin)).toMatchObject({ paid: 5 });
  });
});

describe('at the same time', () => {
  test('increments all count, and stop at the bound', async () => {
    const stock = records.collection({ fields: { left: { ...number, min: 0 } } });
    const { id } = await stock.create({ left: 12 });
    expect(await successes(times(20, () => stock.update(id, { left: { $increment: -1 } })))).toBe(12);
    expect((await stock.get(id)).left).toBe(0);
  });

  test('one booking gets a slot, and one update gets the state that it expects', async () => {
    const slots = records.collection({
      fields: { day: text, slot: number, by: number },
      indexes: [{ fields: ['day', 'slot'], unique: true }],
    });
    expect(await successes(times(10, () => slots.create({ day: 'Monday', slot: 9 })))).toBe(1);
    const { id } = await slots.create({ day: 'Monday', slot: 10 });
    expect(await successes(times(10, (by) => slots.update(id, { by, $expect: { by: null } })))).toBe(1);
  });

  test('a seed goes in once, and does not come back when deleted', async () => {
    const declared = { fields: { a: text, b: text, c: text }, seed: [{ a: 'Tea' }] };
    const menu = records.collection(declared);
    const indexedBy = (name) => menu.redefine({ ...declared, indexes: [{ fields: [name] }] });
    const lists = await Promise.all([menu, indexedBy('a'), indexedBy('b')].map((version) => version.values('a')));
    expect(lists).toEqual([['Tea'], ['Tea'], ['Tea']]);
    await menu.change([{ id: (await menu.values('id'))[0], delete: true }]);
    expect(await indexedBy('c').values('a')).toEqual([]);
    expect(await hasRecords(records.store.db, records.projectId, 'live', menu.name)).toBe(false);
  });
});

describe('a changed definition loses nothing', () => {
  test('a removed or retyped field has its value when it comes back, even after updates', async () => {
    const first = records.collection({
      fields: { title: text, size: text, photo: { type: 'file' } },
      indexes: [['size']],
    });
    const made = await first.create({ title: 'Coat', size: 'large', photo: photo() });
    const second = first.redefine({ fields: { size: number, photo: text, colour: text }, indexes: [['size']] });
    const read = await second.get(made.id);
    expect(read).toMatchObject({ size: null, photo: null });
    expect(read).not.toHaveProperty('title');
    await second.update(made.id, { ...read, colour: 'red' });
    expect(await second.values('id', { where: { size: null } })).toEqual([made.id]);
    expect((await first.list({ where: { size: 'large' } })).records).toEqual([
      { ...made, updatedAt: expect.any(String) },
    ]);

    const everything = await Array.fromAsync(eachRecord(records.space({})));
    expect(everything.find(({ record }) => record.id === made.id).record).toMatchObject({
      title: 'Coat',
      colour: 'red',
      photo: made.photo,
    });
  });

  test('an index that was dropped as unused is built again for the version that comes back', async () => {
    const plain = records.collection({ fields: { size: number } });
    const indexed = () => plain.redefine({ fields: { size: number }, indexes: [['size']] });
    await indexed().create({ size: 2 });
    const stored = () => records.store.db.selectFrom('recordIndexes').select('id').execute();
    const before = await stored();
    vi.setSystemTime(Date.now() + 2 * dayMilliseconds);
    onTestFinished(() => vi.useRealTimers());
    await plain.create({ size: 1 });
    expect(await stored()).toHaveLength(before.length - 1);
    expect(await indexed().values('size', { sort: 'size' })).toEqual([1, 2]);
  });

  test('JSON does not turn into a file', async () => {
    const loose = records.collection({ fields: { photo: { type: 'json' } } });
    const forged = { name: 'a', type: 'text/plain', bytes: 1, hash: 'f'.repeat(64) };
    const { id } = await loose.create({ photo: forged });
    const strict = loose.redefine({ fields: { photo: { type: 'file' } } });
    expect((await strict.get(id)).photo).toBeNull();
    expect(await codeOf(strict.update(id, { photo: forged }))).toBe('invalid_input');
  });

  test('unique and required, when added later, hold for new values and leave old records editable', async () => {
    const loose = records.collection({ fields: { code: text, note: text } });
    const [one, two] = await loose.createAll([{ code: 'a' }, { code: 'a' }]);
    const strict = loose.redefine({
      fields: { code: { ...text, unique: true }, note: text, size: { ...number, required: true } },
    });
    expect(await strict.update(one.id, { code: 'a', size: null, note: 'Kept' })).toMatchObject({ note: 'Kept' });
    expect(await codeOf(strict.create({ code: 'b' }))).toBe('invalid_input');
    expect(await codeOf(strict.change([{ id: two.id, delete: true }, { create: { code: 'a', size: 1 } }]))).toBe(
      'conflict',
    );
    await loose.create({ code: 'c' });
    expect(await codeOf(strict.create({ code: 'c', size: 1 }))).toBe('conflict');
    expect(await strict.values('code')).toEqual(['c', 'a', 'a']);
  });
});

describe('changes', () => {
  test('apply in order, all or none, and a refusal says which', async () => {
    const things = records.collection({ fields: { code: { ...text, unique: true } } });
    const long = 'x'.repeat(5000);
    const [first] = await things.createAll([{ code: `${long}1` }, { code: `${long}2` }, {}, {}]);
    const refusal = await refusalOf(things.createAll([{ code: 'a' }, { code: 'A' }, { code: 'a' }]));
    expect(refusal).toMatchObject({ code: 'conflict', details: { index: 2 } });
    await things.change([
      { id: first.id, update: { code: 'b' } },
      { create: { code: first.code } },
      { id: first.id, delete: true },
    ]);
    expect(await things.list({ total: true, limit: 1 })).toMatchObject({ total: 4, records: [{ code: first.code }] });
  });

  test('stop at the limits on a record and on an app, and deleting makes room', async () => {
    const things = records.collection({ fields: { title: text, photo: { type: 'file' } } });
    expect(await codeOf(things.create({ title: 'x'.repeat(limits.app.recordBytes) }))).toBe('too_large');
    const given = { title: 'Last', photo: photo() };
    const { db } = records.store;
    const full = {
      records: limits.app.records,
      bytes: limits.app.allRecordsBytes,
      fileBytes: limits.app.allUploadsBytes,
    };
    for (const [measure, most] of Object.entries(full)) {
      const { id } = await things.create(given);
      await db
        .updateTable('recordStages')
        .set({ [measure]: most })
        .execute();
      expect(await codeOf(things.create(given))).toBe('too_large');
      await things.change([{ id, delete: true }]);
      await things.create(given);
      await db
        .updateTable('recordStages')
        .set({ [measure]: 0 })
        .execute();
    }
  });
});

describe('queries', () => {
  test('search ignores case and accents, and filters take text for other types', async () => {
    const menu = records.collection({
      fields: { name: text, note: text, price: number, hot: { type: 'boolean' }, tags: { type: 'json' } },
    });
    const [first] = await menu.createAll([
      { name: 'Crème Brûlée', note: 'SWEET', price: 4, hot: false, tags: ['new'] },
      { name: '100%' },
    ]);
    for (const query of [
      { search: 'sweet brulee' },
      { where: { price: '4', hot: 'false' } },
      { where: { tags: { contains: 'new' } } },
    ]) {
      expect(await menu.values('id', query)).toEqual([first.id]);
    }
    expect(await menu.values('name', { search: '%' })).toEqual(['100%']);
    expect(await menu.values('id', { where: { createdAt: first.createdAt.slice(0, 10) } })).toContain(first.id);
    expect(await menu.values('id', { where: { createdAt: { lt: first.createdAt } } })).toEqual([]);
    expect(await menu.values('id', { where: { name: 'a\0', id: '\0' } })).toEqual([]);
  });

  test.each([
    { where: [] },
    { where: { constructor: 1 } },
    { where: { size: { near: 1 } } },
    { where: { size: 'big' } },
    { where: { size: { gt: null } } },
    { sort: 'colour' },
    { limit: 501 },
    { cursor: 'nonsense' },
    { expand: ['size'] },
  ])('%j is refused', async (query) => {
    expect(await codeOf(records.collection({ fields: { size: number } }).list(query))).toBe('invalid_input');
  });

  test('a rare match is found by its index, and a common one by the order', async () => {
    const things = records.collection({ fields: { size: number } });
    await things.createAll(times(1300, (size) => ({ size })));
    const indexed = things.redefine({ fields: { size: number }, indexes: [['size']] });
    expect(await indexed.values('size', { where: { size: { lt: 3 } } })).toEqual([2, 1, 0]);
    expect(await indexed.values('size', { where: { size: { gt: 3 } }, limit: 2 })).toEqual([1299, 1298]);
    expect((await things.list({ where: { size: { gte: 100 } }, total: true })).total).toBe(1200);
  });

  test('a total that is counted in several steps is exact', { timeout: 60_000 }, async () => {
    const things = records.collection({ fields: {} });
    await things.createAll(times(20_002, () => ({})));
    expect((await things.list({ where: { owner: null }, total: true })).total).toBe(20_002);
  });

  test('a query that would read too much is refused, but not for what others own', { timeout: 60_000 }, async () => {
    const notes = records.collection({ fields: { body: text }, access: {} });
    const body = 'x'.repeat(250_000);
    for (let bytes = 0; bytes <= limits.app.scan.bytes; bytes += 30 * body.length)
      await notes.createAll(
        times(30, () => ({ body })),
        ada,
      );
    const query = { where: { body: { contains: 'y' } } };
    expect((await refusalOf(notes.list(query, ada))).message).toContain('add an index');
    for (const actor of [bo, projectOwner]) expect(await notes.values('id', query, actor)).toEqual([]);
    const page = await notes.list({ limit: 100 }, ada);
    expect(page.records).toHaveLength(Math.ceil(limits.app.page.bytes / body.length));
    expect(page.nextCursor).not.toBeNull();
  });
});

test('a copy has the newest records with their ids and files, and no second seed', async () => {
  const declared = { fields: { size: number, photo: { type: 'file' } }, access: openToAll, seed: [{ size: -1 }] };
  const things = records.collection(declared);
  const most = limits.app.copy.recordsInCollection;
  const made = await things.createAll([...times(most, (size) => ({ size })), { photo: photo() }], ada);
  const copy = records.space({ [things.name]: declared }, 'preview');
  await copyRecords(things.space, copy);
  expect(await listRecords(copy, visitor, things.name, { limit: 1, total: true })).toMatchObject({
    records: [made.at(-1)],
    total: most,
  });
});
