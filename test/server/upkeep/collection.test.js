import { setImmediate, setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createInvitation } from '../../../src/accounts/links.ts';
import { dayMilliseconds } from '../../../src/core/limits.ts';
import { sha256 } from '../../../src/core/tree.ts';
import { storeThumbnail } from '../../../src/hosting/pictures.ts';
import { writeBlobs } from '../../../src/store/blobs.ts';
import { blobReferences, collectBlobs } from '../../../src/upkeep/collection/blobs.ts';
import { collect, collectIfDue } from '../../../src/upkeep/collection/collect.ts';
import { dropOldPreviews } from '../../../src/upkeep/collection/previews.ts';
import { appSaying } from '../../support/account.js';
import { publishBackend } from '../../support/app-backend.js';
import { held, writing } from '../../support/edits.js';
import { backdate, newAssistant, statusWith } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { ownEngine, scriptsAt } from './support.js';

const server = useSetherion({ model: true });
const uploads = { collections: { items: { fields: { file: { type: 'file' } } } } };

const collectIn = (days) =>
  collect({ store: server.store(), now: Date.now() + days * dayMilliseconds, pause: setImmediate });
const rows = (table, column, value) => server.db().selectFrom(table).select(column).where(column, '=', value).execute();
const isStored = async (content) => (await rows('blobs', 'hash', sha256(content))).length === 1;
const say = (app, text) => app.write({ 'src/App.tsx': appSaying(text) });
const previewOf = async (app, version) =>
  (await server.owner.rest('GET', `/projects/${app.id}/versions`)).json.versions.find(
    (entry) => entry.version === version,
  ).previewUrl;

async function danglingReferences() {
  const dangling = ([table, column]) =>
    server
      .db()
      .selectFrom(table)
      .select(column)
      .where(column, 'not in', server.db().selectFrom('blobs').select('hash'))
      .execute();
  return (await Promise.all(blobReferences.map(dangling))).flat();
}

async function droppedVersions({ id }) {
  const query = server.db().selectFrom('versions').select('version').where('projectId', '=', id);
  return (await query.where('siteDroppedAt', 'is not', null).orderBy('version').execute()).map(
    ({ version }) => version,
  );
}

test('every column that looks like a hash either keeps its blob or is known to name none', async () => {
  const namingNoBlob = `account.password accountLinks.hash apiKeys.hash appTokens.hash appUsers.passwordHash blobs.hash
    grants.codeHash passes.siteHash runs.attachmentsDigest screenshots.hash unusedBlobs.hash`.split(/\s+/);
  const columns = (await server.db().introspection.getTables())
    .filter(({ schema }) => schema !== 'pgboss')
    .flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`));
  const hashes = columns.filter((column) => /\..*(hash|digest|blob|sha256|pins|password)/i.test(column));
  expect(hashes.sort()).toEqual([...namingNoBlob, ...blobReferences.map((pair) => pair.join('.'))].sort());
});

test('an old preview loses its output, and still previews, restores, copies and publishes', async () => {
  const app = await server.owner.project();
  for (const text of ['Two', 'Three', 'Four', 'Five', 'Six', 'Seven']) await say(app, `Page ${text}`);
  await app.write({ 'src/App.tsx': 'export default <' });
  await app.call('publish_project', { version: 3 });
  await app.call('unpublish_project');
  const before = await scriptsAt(server, await previewOf(app, 2));
  const ownOutput = [...(await server.store().sites.read(app.id, 2))].find(([path]) => path === 'index.html')[1].hash;

  await collectIn(6);
  expect(await droppedVersions(app)).toEqual([]);
  await collectIn(8);
  await collectIn(10);
  expect(await droppedVersions(app)).toEqual([1, 2, 4, 5, 6]);
  expect(await rows('blobs', 'hash', ownOutput)).toEqual([]);

  await server.restart();
  expect(await scriptsAt(server, app.previewUrl)).toContain('Page Seven');
  expect(await scriptsAt(server, await previewOf(app, 2))).toBe(before);
  expect(await scriptsAt(server, await previewOf(app, 3))).toContain('Page Three');
  const { url } = await app.call('publish_project', { version: 4, force: true });
  expect(await app.call('restore_version', { version: 5 })).toMatchObject({ working: true });
  const copy = await server.owner.call('create_project', { name: 'Copy', from_project_id: app.id });

  await collectIn(12);
  await collectIn(14);
  await server.restart();
  expect(await droppedVersions(app)).toEqual([1, 2, 5, 6, 7]);
  expect(await scriptsAt(server, url)).toContain('Page Four');
  for (const { previewUrl } of [app, copy.project]) expect(await scriptsAt(server, previewUrl)).toContain('Page Five');
  expect(await danglingReferences()).toEqual([]);
});

test('a preview that was built again leaves no output behind once it is dropped again', async () => {
  const app = await server.owner.project();
  for (const text of ['Two', 'Three', 'Four']) await app.write({ 'notes.md': text });
  await collectIn(8);
  await scriptsAt(server, await previewOf(app, 3));
  await say(app, 'Five');
  await collectIn(8);
  const older = server.db().selectFrom('siteFiles').select('path').where('toVersion', '<=', 5);
  expect(await older.where('projectId', '=', app.id).execute()).toEqual([]);
  expect(await scriptsAt(server, app.previewUrl)).toContain('Five');
});

test('a thumbnail that is stored again just as it falls due is kept', async () => {
  const image = Buffer.from('The same picture');
  await storeThumbnail(server.store(), image);
  await collectIn(0);
  let collecting;
  const db = server.db().withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      // On SQLite the pass waits for an open transaction, so that cannot wait for the pass.
      if (!collecting) {
        collecting = collectBlobs({
          store: server.store(),
          now: Date.now() + 2 * dayMilliseconds,
          pause: setImmediate,
        });
        await Promise.race([collecting, setTimeout(1000)]);
      }
      return result;
    },
  });
  await storeThumbnail({ db }, image);
  await collecting;
  expect(await isStored(image)).toBe(true);
});

test("a deleted upload outlasts its link, and a running edit's draft is kept", async () => {
  const { project, live } = await publishBackend(server.owner, uploads);
  const ada = await live.signUp('ada@example.com');
  const { id } = await ada.create('items', {}, { file: new File(['A scan'], 'scan.txt') });
  const [{ file }] = (await project.call('list_records', { collection: 'items', stage: 'live' })).records;
  await ada.request('DELETE', `data/items/${id}`);
  const pause = held({ text: 'Noted.' });
  server.model.script(writing('notes.md', 'Only in the draft'), pause.reply);
  const editing = project.call('edit_project', { instruction: 'Take a note.' });
  await pause.reached;

  await collectIn(0);
  await collectIn(0.5);
  expect((await server.visit(file.url)).text).toBe('A scan');
  await collectIn(2);
  expect([await isStored('A scan'), await isStored('Only in the draft')]).toEqual([false, true]);
  pause.release();
  expect((await editing).changedFiles).toEqual(['notes.md']);
});

test('a marked blob survives the write that finds it stored, and one that is gone is never referred to', async () => {
  const content = Buffer.from('Wanted again');
  const contents = new Map([[sha256(content), content]]);
  await writeBlobs(server.db(), contents);
  await collectIn(0);
  await writeBlobs(server.db(), new Map(), [sha256(content)]);
  await collectIn(2);
  expect(await isStored(content)).toBe(true);
  await collectIn(4);
  await expect(writeBlobs(server.db(), new Map(), [sha256(content)])).rejects.toThrow('try again');
});

// On SQLite nothing runs beside an open transaction.
if (ownEngine === 'postgres') {
  test('a blob that an open transaction found stored survives any number of passes', async () => {
    const content = Buffer.from('Held');
    const contents = new Map([[sha256(content), content]]);
    await writeBlobs(server.db(), contents);
    await server
      .db()
      .transaction()
      .execute(async (transaction) => {
        await writeBlobs(transaction, contents);
        for (const days of [0, 2, 4]) await collectIn(days);
      });
    expect(await isStored(content)).toBe(true);
  });
}

test.each([1, 2])(
  'collection beside writes loses nothing (seed %i)',
  async (seed) => {
    const steps = fc.record({
      kind: fc.constantFrom('write', 'write', 'restore', 'publish', 'copy', 'upload', 'upload'),
      n: fc.nat(1000),
    });
    async function work(plan) {
      const { project: app, live } = await publishBackend(server.owner, uploads);
      const ada = await live.signUp('ada@example.com');
      const texts = new Map([[(await say(app, 'Text 0')).version, 'Text 0']]);
      let record;
      for (const { kind, n } of plan) {
        const [version, text] = [...texts][n % texts.size];
        // Few contents, so that writes keep meeting blobs that are marked or going.
        const fresh = `Text ${n % 3}`;
        if (kind === 'write') texts.set((await say(app, fresh)).version, fresh);
        if (kind === 'restore') {
          const answer = await app.call('restore_version', { version }).catch((error) => error);
          // Here days pass within one request.
          if (answer.version) texts.set(answer.version, text);
          else expect(answer.message).toContain('cleared away meanwhile');
        }
        if (kind === 'publish')
          expect(await scriptsAt(server, (await app.call('publish_project', { version })).url)).toContain(text);
        if (kind === 'copy') {
          const { project } = await server.owner.call('create_project', { name: 'Copy', from_project_id: app.id });
          expect(await scriptsAt(server, project.previewUrl)).toContain([...texts.values()].at(-1));
        }
        if (kind === 'upload') {
          if (record) await ada.request('DELETE', `data/items/${record.id}`);
          record = await ada.create('items', {}, { file: new File([fresh], 'a.txt') });
          expect(await isStored(fresh)).toBe(true);
        }
      }
      return { app, texts };
    }

    let working = true;
    const collecting = (async () => {
      for (let days = 8; working; days += 2) {
        // Tokens are left out, since they would expire.
        const pass = { store: server.store(), now: Date.now() + days * dayMilliseconds, pause: setImmediate };
        await dropOldPreviews(pass);
        await collectBlobs(pass);
        expect(await danglingReferences()).toEqual([]);
      }
    })();
    const plans = await fc.sample(fc.array(steps, { minLength: 20, maxLength: 20 }), { seed, numRuns: 2 });
    const writers = Promise.all(plans.map(work)).finally(() => {
      working = false;
    });
    const [results] = await Promise.all([writers, collecting]);

    await server.restart();
    for (const { app, texts } of results) {
      expect(await droppedVersions(app)).not.toEqual([]);
      for (const [version, text] of texts)
        expect(await scriptsAt(server, await previewOf(app, version))).toContain(text);
    }
  },
  120_000,
);

test('the trash is emptied after 30 days, and its slugs stay with their account', async () => {
  const { project, live } = await publishBackend(server.owner, uploads, 'Short lived');
  await (await live.signUp('ada@example.com')).create('items', {}, { file: new File(['Left behind'], 'a.txt') });
  await project.call('delete_project');
  await collectIn(29);
  expect(await rows('projects', 'id', project.id)).toHaveLength(1);
  await collectIn(31);
  await collectIn(33);
  expect([await rows('projects', 'id', project.id), await isStored('Left behind')]).toEqual([[], false]);
  const strangers = await (await server.newAccount()).project();
  expect(await strangers.refused('update_project', { slug: 'short-lived' })).toContain('is taken');
  await (await server.owner.project()).call('update_project', { slug: 'short-lived' });
});

test('tokens and links go once they have expired', async () => {
  const person = await signUpPerson(server);
  const tokens = await (await newAssistant(server)).connect(person);
  const { admin } = await publishBackend(server.owner, uploads);
  await admin();
  await createInvitation(server.db(), server.url);
  const kept = () =>
    Promise.all(
      ['session', 'appTokens', 'accountLinks'].map(
        async (table) => (await server.db().selectFrom(table).selectAll().execute()).length > 0,
      ),
    );
  await collectIn(0);
  expect([await kept(), await statusWith(server, tokens)]).toEqual([[true, true, true], 200]);
  await backdate(server, 'oauthAccessToken', 'expiresAt', 1);
  await collectIn(400);
  expect(await kept()).toEqual([false, false, false]);
  expect(await server.db().selectFrom('oauthAccessToken').selectAll().execute()).toEqual([]);
});

test('of those who ask within an hour, one collects', async () => {
  const ask = () => collectIfDue(server.store(), new AbortController().signal);
  expect((await Promise.all([ask(), ask(), ask()])).sort()).toEqual([false, false, true]);
  const value = new Date(Date.now() - 1).toISOString();
  await server.db().updateTable('facts').set({ value }).where('name', '=', 'nextCollection').execute();
  expect([await ask(), await ask()]).toEqual([true, false]);
});
