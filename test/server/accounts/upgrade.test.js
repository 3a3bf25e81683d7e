import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { formatVersion } from '../../../src/store/migrate.ts';
import { projects } from '../../../src/store/migrations/001-projects.ts';
import { columnTypes } from '../../../src/store/migrations/migration.ts';
import { appSaying } from '../../support/account.js';
import { signInOwner } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

/** Makes the tables again from the first migration alone, with the rows and columns that fit them. */
async function returnToFormatOne(db) {
  const engine = readSettings(server.installation.env).databaseUrl ? 'postgres' : 'sqlite';
  const statements = projects(columnTypes[engine]);
  const kept = new Map();
  for (const [, name] of statements.join().matchAll(/create table "(\w+)"/g)) {
    kept.set(name, await db.selectFrom(name).selectAll().execute());
  }
  if (engine === 'sqlite') await sql`pragma foreign_keys = off`.execute(db);
  for (const { name, schema } of await db.introspection.getTables()) {
    if (name !== 'migrations' && schema !== 'pgboss')
      await sql.raw(`drop table "${name}" ${engine === 'postgres' ? 'cascade' : ''}`).execute(db);
  }
  for (const statement of statements) await sql.raw(statement).execute(db);
  await db.deleteFrom('migrations').where('number', '>', 1).execute();
  const tables = await db.introspection.getTables();
  for (const [name, rows] of kept) {
    const { columns } = tables.find((table) => table.name === name);
    const fitted = rows.map((row) => Object.fromEntries(columns.map((column) => [column.name, row[column.name]])));
    if (rows.length > 0) await db.insertInto(name).values(fitted).execute();
  }
}

test('a format 1 database keeps its keys and projects, and its owner can sign in', async () => {
  // Format 1 had no thumbnails.
  await server.db().deleteFrom('thumbnails').execute();
  const member = await server.newAccount();
  const app = await member.project('Café');
  await app.write({ 'src/App.tsx': appSaying('From before') });
  await app.call('publish_project');
  const everything = async () => [
    await server.owner.call('list_projects'),
    await member.call('list_projects'),
    await app.call('list_versions'),
    await app.call('read_file', { path: 'src/App.tsx' }),
    (await server.visit((await app.call('get_project')).project.url)).text,
  ];
  const before = await everything();

  await returnToFormatOne(server.db());
  await server.restart();
  expect(await server.db().selectFrom('migrations').selectAll().execute()).toHaveLength(formatVersion);
  expect(await everything()).toEqual(before);
  expect(await app.write({ 'notes.md': 'Still writable' })).toMatchObject({ version: 3 });
  const { keys } = (await (await signInOwner(server)).rest('GET', '/keys')).json;
  expect(keys.at(-1)).toMatchObject({ name: 'First start', readOnly: false, expiresAt: null });
});
