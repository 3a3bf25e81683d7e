import { randomBytes, randomUUID } from 'node:crypto';
import { Kysely, sql } from 'kysely';
import { limits } from '../core/limits.ts';
import { createBlobReader } from '../store/blobs.ts';
import { createEvents } from '../store/events.ts';
import { migrate } from '../store/migrate.ts';
import type { Database, Tables } from '../store/schema.ts';
import { copyRecords } from './records/copy.ts';
import type { Space } from './space.ts';
import { copyUsers } from './users/users.ts';

const pageBytes = 4096;

/** A bounded copy of a space in memory, whatever the installation's engine. `store.db.destroy()` throws it away. */
export async function openThrowaway(from: Space): Promise<Space> {
  const { sqliteDialect } = await import('../store/sqlite.ts');
  const db = new Kysely<Tables>({ dialect: await sqliteDialect(':memory:') });
  try {
    await sql`pragma max_page_count = ${sql.lit(limits.app.throwawayBytes / pageBytes)}`.execute(db);
    await migrate(db, 'sqlite');
    const store: Space['store'] = {
      db,
      engine: 'sqlite',
      // With a secret and an id of its own, no link or token made here works on the real data.
      secret: randomBytes(32).toString('hex'),
      readBlobs: createBlobReader(db),
      events: createEvents(),
    };
    const space = { ...from, store, projectId: await addProject(db) };
    await copyUsers(from, space);
    await copyRecords(from, space);
    return space;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** The rows that an app's tables refer to. */
async function addProject(db: Database): Promise<string> {
  const id = randomUUID();
  await sql`insert into "user" ("id", "name", "email", "emailVerified", "createdAt", "updatedAt")
    values (${id}, '', '', false, 0, 0)`.execute(db);
  const names = { name: '', foldedName: '', slug: '', previewLabel: '', knowledge: '' };
  await db
    .insertInto('projects')
    .values({ id, userId: id, ...names, version: 1, createdAt: 0, updatedAt: 0 })
    .execute();
  return id;
}
