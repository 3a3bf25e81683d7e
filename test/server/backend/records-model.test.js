import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { newUser, openToAll, useRecords } from '../../support/records.js';

const records = useRecords();
const users = [newUser(), newUser()];

/** Each field's values, written out in the order in which they must sort. */
const ordered = {
  title: [null, '', ' ', '10', '9', 'a', 'A', 'Á', 'a b', 'ab', 'b', 'B%_', 'éa', 'Ez', 'z'.repeat(3000), '日本', '😀'],
  amount: [null, -1e300, -2.5, -1, -5e-324, 0, 0.1, 2, 10, 2 ** 53, 1e300],
  done: [null, false, true],
  at: [
    null,
    '1969-12-31T23:59:59.999Z',
    '2030-01-01',
    '2030-01-01T00:00:00.000Z',
    '2030-01-01T23:59:59.999Z',
    '2030-01-02',
  ],
};
const fields = { title: { type: 'text' }, amount: { type: 'number' }, done: { type: 'boolean' }, at: { type: 'date' } };
const names = Object.keys(fields);
const plain = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const rank = (name, value) => ordered[name].indexOf(value);

function passes(name, value, operator, operand) {
  if (operator === 'in') return operand.some((one) => passes(name, value, 'eq', one));
  if (operator === 'contains') return value !== null && plain(value).includes(plain(operand));
  const onThatDay = name === 'at' && operand?.length === 10 && value?.startsWith(operand);
  const gap = onThatDay ? 0 : rank(name, value) - rank(name, operand);
  if (operator === 'eq' || operator === 'ne') return (gap === 0) === (operator === 'eq');
  return value !== null && { gt: gap > 0, gte: gap >= 0, lt: gap < 0, lte: gap <= 0 }[operator];
}

/** `rows` are in the order of their creation, which breaks ties in the direction of the last sort field. */
function modelOf(rows, { where, sort }) {
  const terms = sort.length > 0 ? sort : [['createdAt', true]];
  const gapIn = (name, a, b) =>
    name === 'createdAt' ? rows.indexOf(a) - rows.indexOf(b) : rank(name, a[name]) - rank(name, b[name]);
  const gaps = (a, b) =>
    [...terms, ['createdAt', terms.at(-1)[1]]].map(([name, down]) => gapIn(name, a, b) * (down ? -1 : 1));
  return rows
    .filter((row) =>
      Object.entries(where).every(([name, tests]) =>
        Object.entries(tests).every((test) => passes(name, row[name], ...test)),
      ),
    )
    .sort((a, b) => gaps(a, b).find(Boolean) ?? 0)
    .map(({ id }) => id);
}

const anyOf = (name) => fc.constantFrom(...ordered[name]);
const forEachField = (make) => Object.fromEntries(names.map((name) => [name, make(name)]));
const someOf = (model, most) =>
  fc
    .subarray(Object.keys(model), { maxLength: most })
    .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, model[key]]))));

function testsOn(name) {
  const bound = anyOf(name).filter((value) => value !== null);
  const contains = name === 'title' && { contains: fc.constantFrom('A', 'é', '%', '_') };
  const all = {
    eq: anyOf(name),
    ne: anyOf(name),
    gt: bound,
    gte: bound,
    lt: bound,
    lte: bound,
    in: fc.array(anyOf(name), { maxLength: 5 }),
  };
  return fc.oneof(fc.record({ eq: anyOf(name) }), someOf({ ...all, ...contains }, 2));
}

const columns = (minLength) => fc.shuffledSubarray([...names, 'createdAt'], { minLength, maxLength: 2 });
const query = fc.record({
  where: someOf(forEachField(testsOn), 2),
  sort: columns(0).chain((chosen) => fc.tuple(...chosen.map((name) => fc.tuple(fc.constant(name), fc.boolean())))),
  limit: fc.integer({ min: 2, max: 12 }),
});
const row = fc.record(forEachField(anyOf));

async function expectModel(things, rows, asked) {
  const expected = modelOf(rows, asked);
  const sent = { ...asked, sort: asked.sort.map(([name, down]) => (down ? '-' : '') + name).join() };
  const ids = [];
  let cursor;
  do {
    const page = await things.list({ ...sent, cursor, total: !cursor }, users[0]);
    if (!cursor) expect(page.total).toBe(expected.length);
    ids.push(...page.records.map(({ id }) => id));
    cursor = page.nextCursor;
  } while (cursor && ids.length <= rows.length);
  expect(ids).toEqual(expected);
  expect(await things.values('id', { ...sent, offset: 3 }, users[0])).toEqual(expected.slice(3, 3 + asked.limit));
}

test('filters, sorting, paging and totals agree with a plain model, with and without indexes', {
  timeout: 120_000,
}, async () => {
  const scenario = fc.record({
    read: fc.constantFrom('anyone', 'owner'),
    indexes: fc.uniqueArray(columns(1), { minLength: 1, maxLength: 4, selector: String }),
    created: fc.array(row, { minLength: 24, maxLength: 24 }),
    updates: fc.array(row, { minLength: 4, maxLength: 4 }),
    queries: fc.array(query, { minLength: 8, maxLength: 8 }),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ read, indexes, created, updates, queries }) => {
      const access = { ...openToAll, read };
      const bare = records.collection({ fields, access });
      const indexed = bare.redefine({ fields, access, indexes: indexes.map((index) => ({ fields: index })) });
      // Some records come before the indexes, and the rest through a definition that does not know of them.
      const made = await bare.createAll(created.slice(0, 12), users[0]);
      made.push(...(await indexed.createAll(created.slice(12, 18), users[1])));
      made.push(...(await bare.createAll(created.slice(18), users[0])));
      const changes = updates.map((update, at) => ({ id: made[at + 1].id, update }));
      await bare.change([...changes, { id: made[0].id, delete: true }], users[0]);
      const rows = made
        .map(({ id, owner }, at) => ({ id, owner, ...(updates[at - 1] ?? created[at]) }))
        .filter(({ owner }, at) => at > 0 && (read === 'anyone' || owner === users[0].id));

      // Random queries seldom fit an index, so each index also gets one that pins its first field and sorts by its last.
      const fitting = indexes.map(([first, second], at) => ({
        where: second && first !== 'createdAt' ? { [first]: { eq: rows[at][first] } } : {},
        sort: [[second ?? first, at % 2 === 0]],
        limit: 2,
      }));
      for (const asked of [...queries, ...fitting])
        for (const things of [bare, indexed]) await expectModel(things, rows, asked);
    }),
    { seed: Number(process.env.TEST_SEED ?? 6), numRuns: 20, endOnFailure: true },
  );
});
