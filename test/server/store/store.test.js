import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { formatVersion } from '../../../src/store/migrate.ts';
import { openStore } from '../../../src/store/store.ts';
import { createInstallation } from '../../support/installation.js';

async function install() {
  const installation = await createInstallation();
  const stores = [];
  onTestFinished(async () => {
    for (const store of stores) await store.close();
    await installation.remove();
  });
  async function open() {
    stores.push(await openStore(readSettings(installation.env)));
    return stores.at(-1);
  }
  return { ...installation, open, file: join(installation.dataDir, 'setherion.db') };
}

const migrationsIn = ({ db }) => db.selectFrom('migrations').selectAll().orderBy('number').execute();

test('processes that start together migrate once and agree on the secret', async () => {
  const children = [1, 2, 3].map(() => fork(join(import.meta.dirname, 'open-when-told.js'), { execArgv: [] }));
  onTestFinished(() => {
    for (const child of children) child.kill();
  });
  const answers = () => Promise.all(children.map(async (child) => (await once(child, 'message'))[0]));
  await answers();

  for (let round = 0; round < 3; round++) {
    const { env, open } = await install();
    for (const child of children) child.send(env);
    const opened = await answers();
    const store = await open();
    expect(opened).toEqual(children.map(() => ({ secret: store.secret })));
    expect(await migrationsIn(store)).toHaveLength(formatVersion);
  }
});

test('a newer format is refused and left as it is', async () => {
  const { open } = await install();
  const store = await open();
  await store.db.insertInto('migrations').values({ number: 999, appliedAt: 1 }).execute();
  const before = await migrationsIn(store);
  await expect(open()).rejects.toThrow(/format 999 .* upgrade Setherion/);
  expect(await migrationsIn(store)).toEqual(before);
});

test('a commit waits for the disk', async () => {
  const { db, engine } = await (await install()).open();
  const expected = {
    sqlite: { journal_mode: 'wal', synchronous: 2, fullfsync: 1, foreign_keys: 1 },
    postgres: { synchronous_commit: expect.not.stringMatching('off') },
  }[engine];
  for (const [name, value] of Object.entries(expected)) {
    const { rows } = await sql.raw(`${engine === 'sqlite' ? 'pragma' : 'show'} ${name}`).execute(db);
    expect(rows[0][name], name).toEqual(value);
  }
});

if (process.env.TEST_ENGINE !== 'postgres') {
  test('a new file that another process is writing is waited for', async () => {
    const { open, file } = await install();
    const other = new DatabaseSync(file);
    other.exec('begin immediate');
    setTimeout(() => other.close(), 200);
    expect(await migrationsIn(await open())).toHaveLength(formatVersion);
  });

  test("the database and the secret are their owner's alone", async () => {
    const { open, file, dataDir } = await install();
    await open();
    for (const path of [file, `${file}-wal`, join(dataDir, 'secret')]) expect(statSync(path).mode & 0o077).toBe(0);
  });

  test('a file that is no database is named and left as it is', async () => {
    const { open, file } = await install();
    const text = 'Not a database. '.repeat(100);
    writeFileSync(file, text);
    await expect(open()).rejects.toThrow(`The database ${file} could not be opened`);
    expect(readFileSync(file, 'utf8')).toBe(text);
  });
}
