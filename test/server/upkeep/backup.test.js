import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { formatVersion, migrateTo } from '../../../src/store/migrate.ts';
import { openStore } from '../../../src/store/store.ts';
import { writeLines } from '../../../src/upkeep/backup/file.ts';
import { restoreBackup } from '../../../src/upkeep/backup/restore.ts';
import { saveBackup } from '../../../src/upkeep/backup/save.ts';
import { blobReferences } from '../../../src/upkeep/collection/blobs.ts';
import { pausedEdit } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { commandLine, scratchFolder } from '../../support/process.js';
import { emptyPlace, fixtures, ownEngine, rowsIn, serveAt } from './support.js';

const fixture = fixtures.at(-1);
const restore = (env, file, flags) => restoreBackup(readSettings(env), file, flags);

async function backUp(env) {
  const file = join(scratchFolder(), 'setherion.backup');
  await saveBackup(readSettings(env), file);
  return file;
}

async function restored(file, engine) {
  const env = await emptyPlace(engine);
  await restore(env, file);
  return env;
}

async function inStore(env, work) {
  const store = await openStore(readSettings(env), { asItIs: true });
  return work(store).finally(store.close);
}

const tablesAt = (env) =>
  inStore(env, async ({ db }) =>
    (await db.introspection.getTables()).flatMap(({ name, schema = 'public' }) => (schema === 'public' ? name : [])),
  );

function fileWith(bytes) {
  const file = join(scratchFolder(), 'given.backup');
  writeFileSync(file, bytes);
  return file;
}

const fixtureWith = (change) => fileWith(gzipSync(change(gunzipSync(readFileSync(fixture.file)).toString())));

const directions =
  ownEngine === 'sqlite'
    ? [['sqlite', 'sqlite']]
    : [
        ['sqlite', 'postgres'],
        ['postgres', 'sqlite'],
        ['postgres', 'postgres'],
      ];

test.each(directions)('every row of every table goes from %s to %s, with the secret', async (from, to) => {
  const source = await restored(fixture.file, from);
  const file = await backUp(source);
  const rows = await rowsIn(file);
  expect(Object.keys(rows).sort()).toEqual((await tablesAt(source)).sort());
  const target = await restored(file, to);
  expect(await rowsIn(await backUp(target))).toEqual(rows);
  expect((await (await serveAt(target)).as(fixture.known.ownerKey).rest('GET', '/model')).json.keyLost).toBeFalsy();
});

test.each(directions)('an edit that ran during a backup on %s goes on from its last step on %s', async (from, to) => {
  const model = await startModel();
  onTestFinished(model.close);
  const source = await emptyPlace(from);
  const old = await serveAt({ ...source, ...model.env });
  const key = old.welcome.apiKey;
  const app = await old.as(key).project();
  const pause = pausedEdit(model, 'Open');
  const { runId } = await app.call('edit_project', { instruction: 'Say open.', wait: 0 });
  await pause.reached;
  const file = await backUp(source);
  await app.call('cancel_edit');

  model.script({ text: 'Went on.' });
  const next = await serveAt({ ...(await restored(file, to)), ...model.env });
  const call = (tool, args) => next.as(key).call(tool, { project_id: app.id, ...args });
  expect(await call('edit_status', { wait: 50 })).toMatchObject({ runId, version: 2, summary: 'Went on.' });
  expect((await call('read_file', { path: 'src/App.tsx' })).content).toContain('Open');
  expect([(await call('list_versions')).total, model.requests.length]).toEqual([2, 3]);
});

test("whatever its name, a column that holds a blob's hash is known to collection", async () => {
  const { blobs, unusedBlobs: _, ...tables } = await rowsIn(await backUp(await restored(fixture.file)));
  const hashes = new Set(blobs.map((row) => Object.fromEntries(JSON.parse(row)).hash));
  const namesBlob = ([, value]) =>
    String(value)
      .match(/[0-9a-f]{64}/g)
      ?.some((hash) => hashes.has(hash));
  const columns = Object.entries(tables).flatMap(([table, rows]) =>
    rows.flatMap((row) =>
      JSON.parse(row)
        .filter(namesBlob)
        .map(([column]) => `${table}.${column}`),
    ),
  );
  // `recordFiles` repeats the hashes in a record's data.
  const known = new Set(['records.data', ...blobReferences.map((pair) => pair.join('.'))]);
  expect(columns).toContain('sourceFiles.hash');
  expect(new Set(columns).difference(known)).toEqual(new Set());
});

test('the commands move a running server, as it was at one moment', async () => {
  const [old, next] = [await commandLine(), await commandLine()];
  const server = await old.serve();
  const app = await server.as(server.key).project();
  let saved = 1;
  let backingUp = true;
  const writing = (async () => {
    while (backingUp) saved = (await app.write({ 'count.txt': String(saved + 1) })).version;
  })();
  await expect.poll(() => saved, { timeout: 30_000 }).toBeGreaterThan(2);
  const savedBefore = saved;
  const made = await old.run(['backup', 'my.backup']);
  backingUp = false;
  await writing;
  expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('keep it private') });
  const file = join(old.cwd, 'my.backup');
  expect([readdirSync(old.cwd), statSync(file).mode & 0o777]).toEqual([['my.backup'], 0o600]);

  expect(await old.run(['restore', file, '--replace'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/server is using/),
  });
  const otherSecret = await old.run(['backup', 'other'], { SETHERION_SECRET: 'not what the server has' });
  expect(otherSecret.stderr).toContain("the server's SETHERION_SECRET");
  expect(readdirSync(old.cwd)).toEqual(['my.backup']);

  expect(await next.run(['restore', file])).toMatchObject({ code: 0, stderr: '' });
  const call = (await next.serve()).as(server.key).call;
  const { version } = (await call('get_project', { project_id: app.id })).project;
  expect(version).toBeGreaterThanOrEqual(savedBefore);
  expect((await call('list_versions', { project_id: app.id })).versions[0].version).toBe(version);
  expect((await call('read_file', { project_id: app.id, path: 'count.txt' })).content).toBe(String(version));
  expect(
    await call('change_files', { project_id: app.id, changes: [{ path: 'count.txt', content: 'on' }] }),
  ).toMatchObject({ version: version + 1 });
}, 120_000);

test("an installation is replaced only when asked, all or nothing, and another program's table is left alone", async () => {
  const env = await restored(fixture.file);
  await inStore(env, async ({ db }) => {
    await db.updateTable('projects').set({ knowledge: 'Since the backup' }).execute();
    await sql`create table "visitors" ("name" text)`.execute(db);
  });
  const before = await rowsIn(await backUp(env));
  await expect(restore(env, fixture.file)).rejects.toThrow('add --replace');
  const orphaned = fixtureWith((text) =>
    text.replace('{"end":true}', '{"table":"runKeys","columns":["projectId","key","runId"]}\n["none","a","b"]\n$&'),
  );
  await expect(restore(env, orphaned, { replace: true })).rejects.toThrow(/foreign key/i);
  expect(await rowsIn(await backUp(env))).toEqual(before);

  await restore(env, fixture.file, { replace: true });
  expect((await rowsIn(await backUp(env))).projects.join()).not.toContain('Since the backup');
  expect(await tablesAt(env)).toContain('visitors');
});

test('tables that nobody has used count as empty, and those of a newer release are left alone', async () => {
  const env = await emptyPlace();
  await (await openStore(readSettings(env))).close();
  await restore(env, fixture.file);
  await inStore(env, ({ db }) => db.insertInto('migrations').values({ number: 9999, appliedAt: 0 }).execute());
  await expect(restore(env, fixture.file, { replace: true })).rejects.toThrow('has format 9999');
  await expect(backUp(env)).rejects.toThrow('has format 9999');
});

test('a cut, damaged, foreign or newer file is refused before anything is opened', async () => {
  const env = await emptyPlace();
  const whole = readFileSync(fixture.file);
  // The first ten bytes are gzip's heading, most of which means nothing.
  const places = [
    ...(await fc.sample(fc.integer({ min: 10, max: whole.length - 1 }), { seed: 8, numRuns: 8 })),
    whole.length - 1,
  ];
  for (const at of places) {
    await expect(restore(env, fileWith(whole.subarray(0, at)))).rejects.toThrow('damaged');
    await expect(restore(env, fileWith(whole.with(at, whole[at] ^ 0xff)))).rejects.toThrow('damaged');
  }
  await expect(
    restore(
      env,
      fixtureWith((text) => text.replace('{"end":true}\n', '')),
    ),
  ).rejects.toThrow('cut short');
  for (const bytes of ['', 'Dear diary', gzipSync('Dear diary')]) {
    await expect(restore(env, fileWith(bytes))).rejects.toThrow('is not a backup');
  }
  await expect(restore(env, join(scratchFolder(), 'none'))).rejects.toThrow('ENOENT');
  const newer = fixtureWith((text) => text.replace(/"format":\d+/, `"format":${formatVersion + 1}`));
  await expect(restore(env, newer)).rejects.toThrow('upgrade Setherion');
  expect(existsSync(join(env.SETHERION_DATA_DIR, 'setherion.db'))).toBe(false);
  expect(await tablesAt(env)).toEqual([]);
});

test('an older format is backed up as it is, restored at that format, and then migrated', async () => {
  const old = await emptyPlace();
  await inStore(old, async ({ db, engine }) => {
    await migrateTo(db, engine, 1);
    const now = new Date().toISOString();
    await db
      .insertInto('user')
      .values({ id: 'u', name: '', email: 'a@example.com', emailVerified: 0, createdAt: now, updatedAt: now })
      .execute();
    const names = { name: 'Old', foldedName: 'old', slug: 'old', previewLabel: 'p', knowledge: '' };
    await db
      .insertInto('projects')
      .values({ id: 'p', userId: 'u', ...names, version: 1, createdAt: 1, updatedAt: 1 })
      .execute();
  });
  const file = await backUp(old);
  expect((await rowsIn(file)).migrations).toHaveLength(1);
  const rows = await rowsIn(await backUp(await restored(file)));
  expect(rows.migrations).toHaveLength(formatVersion);
  // A later migration counts the rows that it finds.
  expect(rows.accountUsage).toEqual(['[["bytes",0],["projects",1],["userId","u"]]']);
});

test('a backup replaces only an earlier backup, and only once it is whole', async () => {
  await expect(backUp(await emptyPlace())).rejects.toThrow('no installation here');
  const env = await restored(fixture.file);
  const notes = fileWith('My notes');
  await expect(saveBackup(readSettings(env), notes)).rejects.toThrow('is not a backup');
  expect(readFileSync(notes, 'utf8')).toBe('My notes');

  const file = await backUp(env);
  const earlier = readFileSync(file);
  async function* failing() {
    yield ['x'.repeat(1_000_000)];
    throw new Error('The database went away.');
  }
  await expect(writeLines(file, failing())).rejects.toThrow('went away');
  await expect(saveBackup(readSettings(env), file, AbortSignal.abort())).rejects.toThrow('aborted');
  expect([readdirSync(join(file, '..')), readFileSync(file).equals(earlier)]).toEqual([['setherion.backup'], true]);
  await saveBackup(readSettings(env), file);
  expect(readFileSync(file).equals(earlier)).toBe(false);
});
