import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { useRecords } from '../../support/records.js';

const records = useRecords();
const fields = { rank: { type: 'number' }, shelf: { type: 'number' }, rare: { type: 'boolean' } };
const indexes = [{ fields: ['rank'] }, { fields: ['shelf'] }];
const all = Array.from({ length: 900 }, (_, rank) => ({
  rank,
  shelf: rank % 3,
  rare: rank % 100 === 0 || rank === 899,
}));
const ranksOf = (some) => some.map(({ rank }) => rank);

async function filled() {
  const things = records.collection({ fields, indexes });
  for (let at = 0; at < all.length; at += 100) await things.createAll(all.slice(at, at + 100));
  return things;
}

let things;
beforeAll(async () => {
  things = await filled();
});

test.each([
  ['rank', all],
  ['-rank', all.toReversed()],
])('pages by %s are whole, however many steps they take', async (sort, inOrder) => {
  const ranks = (query) => things.values('rank', { sort, ...query });
  for (const [offset, limit] of [
    [0, 99],
    [0, 100],
    [0, 101],
    [1, 100],
    [590, 20],
    [850, 100],
  ]) {
    expect(await ranks({ offset, limit })).toEqual(ranksOf(inOrder.slice(offset, offset + limit)));
  }
  expect(await ranks({ where: { rare: true } })).toEqual(ranksOf(inOrder.filter(({ rare }) => rare)));
  const where = { shelf: { in: [0, 2] }, rare: true };
  expect(await things.list({ sort, where, total: true })).toMatchObject({
    records: inOrder.filter(({ shelf, rare }) => rare && shelf !== 1),
    total: 7,
  });
});

test.each([
  ['rank', -1, [0, 100, 200]],
  ['-rank', 1000, [899, 800, 700]],
])('a record made behind a scan by %s does not turn up in the middle of its page', async (sort, rank, page) => {
  const changing = await filled();
  const { db } = records.store;
  const execute = db.executeQuery.bind(db);
  const spy = vi.spyOn(db, 'executeQuery').mockImplementationOnce(async (query) => {
    const firstStep = await execute(query);
    await changing.create({ rank, rare: true });
    return firstStep;
  });
  onTestFinished(() => spy.mockRestore());
  const query = { sort, where: { rare: true }, limit: 3 };
  expect(await changing.values('rank', query)).toEqual(page);
  expect(await changing.values('rank', query)).toEqual([rank, ...page.slice(0, 2)]);
});
