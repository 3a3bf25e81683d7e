import { expect, test } from 'vitest';
import { readGuide } from '../../../src/edits/guide.ts';
import { editWith } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';
import { dot, press, sees, seesPicture, signUp, usePeople } from './people.js';

const server = useSetherion({ model: true });
const open = usePeople();

async function previewOf(files) {
  const app = await server.owner.project();
  expect(await app.write(files)).toMatchObject({ problems: [], working: true });
  return app;
}

test("the guide's three patterns work as they are written", async () => {
  const [definition, ...pages] = [...readGuide('backend').matchAll(/```\w+\n(.*?)```/gs)].map(([, code]) => code);
  expect(pages).toHaveLength(3);
  const app = await previewOf({
    'backend.json': definition,
    ...Object.fromEntries(pages.map((code, n) => [`src/Page${n}.tsx`, code])),
    'src/App.tsx': `import Notes from './Page0'; import Products from './Page1'; import Contact from './Page2';
      export default () => location.pathname === '/' ? <Notes /> : <><Products /><Contact /></>;`,
  });
  const shop = new URL('/shop', app.previewUrl).href;
  const [admin, visitor] = [await open(app.previewUrl), await open(shop)];
  await signUp(admin, 'ana@example.com');
  await admin.getByLabel('Note').fill('Buy flour');
  await press(admin, 'Add');
  await press(admin, 'Buy flour');
  await admin.getByRole('button', { pressed: true }).waitFor();

  await app.call('update_app_user', { stage: 'preview', email: 'ana@example.com', role: 'admin' });
  await admin.goto(shop);
  await press(admin, 'Sold one');
  await sees(visitor, 'Rye loaf: 11 left');
  await admin.getByLabel('Photo').setInputFiles(dot);
  await seesPicture(visitor, 'Rye loaf');

  await visitor.getByLabel('Email').fill('ben@example.com');
  await visitor.getByLabel('Message').fill('Any spelt?');
  await press(visitor, 'Send');
  await sees(visitor, 'Thank you.');
  await sees(admin, 'ben@example.com: Any spelt?');
}, 120_000);

test('the editing model is pointed to the topic, and given it once the app has a backend', async () => {
  const app = await server.owner.project();
  const firstCall = async (prompt) => (await editWith(server, app, [{ text: 'Yes.' }], { prompt })).requests[0].text;
  const before = await firstCall('Can it keep notes?');
  expect(before).toContain('read the topic `backend`');
  expect(before).not.toContain('## A private list');
  await app.write({ 'backend.json': '{ "collections": {} }' });
  expect(await firstCall('Can it now?')).toContain('## A private list');
});

const names = [...'abcdefgh'];
const access = { read: 'anyone', create: 'anyone', update: 'anyone', delete: 'anyone' };
const fields = { n: { type: 'number' } };

/** A page that gives its client to the test, and renders these hooks' results as JSON, keeping every render. */
const probe = (hooks) => ({
  'backend.json': JSON.stringify({
    collections: {
      ...Object.fromEntries(names.map((name) => [name, { fields, access }])),
      own: { fields: { ...fields, parent: { type: 'reference', collection: 'a' } } },
    },
  }),
  'src/App.tsx': `import * as client from '@/lib/backend';
    const { useUser, useRecords, useRecord } = (window.client = client);
    const numbers = ({ records }) => records.map(({ n }) => n);
    window.renders = [];
    export default function App() {
      const shown = JSON.stringify(${hooks});
      window.renders.push(shown);
      return <p>{shown}</p>;
    }`,
});

test('no render shows the last user’s records, in this tab or another', async () => {
  const app = await previewOf(probe(`[useUser().user?.email ?? '', numbers(useRecords('own'))]`));
  const page = await open(app.previewUrl);
  const other = await page.context().newPage();
  await other.goto(app.previewUrl);
  for (const [n, email] of ['a@example.com', 'b@example.com'].entries()) {
    await page.evaluate((name) => client.signUp(name, 'correct horse battery'), email);
    await page.evaluate((n) => client.createRecord('own', { n }), n);
    for (const tab of [page, other]) await sees(tab, `["${email}",[${n}]]`);
  }
  await page.evaluate(() => client.signOut());
  for (const tab of [page, other]) {
    await sees(tab, '["",[]]');
    const renders = await tab.evaluate(() => window.renders);
    expect(renders.filter((shown) => /"(|b@.*)",\[0|"",\[1/.test(shown))).toEqual([]);
  }
}, 120_000);

test('references expand, and a changed password keeps this browser signed in and live', async () => {
  const list = `useRecords('own', { expand: ['parent'] }).records`;
  const one = `useRecord('own', list[0]?.id, { expand: ['parent'] }).record`;
  const app = await previewOf(
    probe(
      `[useUser().user?.email, (window.list = ${list}).map((it) => it.expanded.parent?.n), ${one}?.expanded.parent?.n]`,
    ),
  );
  const [page, elsewhere] = [await open(app.previewUrl), await open(app.previewUrl)];
  const attempt = (tab, name, ...args) =>
    tab.evaluate(([name, args]) => client[name](...args).catch(({ code }) => code), [name, args]);
  const addChild = async (tab, n) =>
    attempt(tab, 'createRecord', 'own', { parent: (await attempt(tab, 'createRecord', 'a', { n })).id });
  await attempt(page, 'signUp', 'a@example.com', 'first password');
  await attempt(elsewhere, 'signIn', 'a@example.com', 'first password');
  await addChild(page, 7);
  for (const tab of [page, elsewhere]) await sees(tab, '["a@example.com",[7],7]');

  expect(await attempt(page, 'changePassword', 'a wrong guess', 'second password')).toBe('forbidden');
  expect(await attempt(page, 'changePassword', 'first password', 'second password')).toBeUndefined();
  await sees(elsewhere, '[null,[],null]');
  expect(await attempt(elsewhere, 'signIn', 'a@example.com', 'first password')).toBe('unauthorized');
  await attempt(elsewhere, 'signIn', 'a@example.com', 'second password');
  await addChild(elsewhere, 8);
  await sees(page, '["a@example.com",[8,7],8]');
  await page.reload();
  await sees(page, '["a@example.com",[8,7],8]');
}, 120_000);

test('pages stay live, and a record follows its changes and a conflict', async () => {
  const list = `window.list = useRecords('a', { sort: 'n', limit: 2, total: true })`;
  const app = await previewOf(
    probe(`[numbers(${list}), list.total, list.hasMore, useRecord('a', list.records[0]?.id).record?.n]`),
  );
  const [page, writer] = [await open(app.previewUrl), await open(app.previewUrl)];
  const create = (n) => writer.evaluate((n) => client.createRecord('a', { n }), n);
  const { id } = await create(1);
  for (const n of [2, 3]) await create(n);
  await sees(page, '[[1,2],3,true,1]');
  await page.evaluate(() => list.loadMore());
  await sees(page, '[[1,2,3],3,false,1]');

  const lower = () =>
    writer.evaluate(
      (id) => client.updateRecord('a', id, { n: client.increment(-5) }, { expect: { n: 1 } }).catch(({ code }) => code),
      id,
    );
  expect([await lower(), await lower()]).toMatchObject([{ n: -4 }, 'conflict']);
  await sees(page, '[[-4,2,3],3,false,-4]');
  await writer.evaluate((id) => client.deleteRecord('a', id), id);
  await sees(page, '[[2,3],2,false,2]');
}, 120_000);

test('eight collections in three tabs stay up to date on three streams, and a hidden tab holds none', async () => {
  const app = await previewOf(probe(`${JSON.stringify(['a', ...names])}.flatMap((name) => numbers(useRecords(name)))`));
  const page = await open(app.previewUrl);
  const tabs = [page, await page.context().newPage(), await page.context().newPage()];
  const streams = new Set();
  page.context().on('request', (request) => request.url().includes('/_api/live/') && streams.add(request));
  for (const ending of ['requestfailed', 'requestfinished'])
    page.context().on(ending, (ended) => streams.delete(ended));
  for (const tab of tabs) await tab.goto(app.previewUrl);
  const write = (n) =>
    app.call('change_records', { collection: names[n], stage: 'preview', changes: [{ create: { n } }] });
  for (const n of names.keys()) await write(n);
  for (const tab of tabs) await sees(tab, '[0,0,1,2,3,4,5,6,7]');
  // By now the collections with no stream have only their refetching to go by.
  await page.waitForTimeout(1000);
  for (const n of names.keys()) await write(n);
  for (const tab of tabs) await sees(tab, '[0,0,0,0,1,1,2,2,3,3,4,4,5,5,6,6,7,7]');
  await expect.poll(() => streams.size, { timeout: 20_000 }).toBe(3);

  const setHidden = (tab, value) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  for (const tab of tabs) await setHidden(tab, true);
  await expect.poll(() => streams.size, { timeout: 20_000 }).toBe(0);
  await write(7);
  await setHidden(page, false);
  await sees(page, '6,6,7,7,7]');
}, 120_000);
