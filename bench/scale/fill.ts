import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { refOf } from '../../src/core/tree.ts';
import { batches } from '../../src/store/batches.ts';
import { writeBlobs } from '../../src/store/blobs.ts';
import type { Database } from '../../src/store/schema.ts';
import { noise, type Size } from './inputs.ts';

const numbers = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** Gives a project at version 1 its history and its neighbours, as rows: through the API that would take an hour. */
export async function fill(db: Database, projectId: string, { projects, versions }: Size): Promise<void> {
  const project = await db.selectFrom('projects').selectAll().where('id', '=', projectId).executeTakeFirstOrThrow();
  const first = await db
    .selectFrom('versions')
    .selectAll()
    .where('projectId', '=', projectId)
    .executeTakeFirstOrThrow();

  for (const batch of batches(numbers(2, versions))) {
    const changes = batch.map((version) => {
      const content = Buffer.from(noise(`version ${version}`, 100).toString('hex'));
      return { content, span: { projectId, fromVersion: version, toVersion: version + 1, ...refOf(content) } };
    });
    const history = batch.map((version) => ({ ...first, version, message: `Change ${version}` }));
    await db.insertInto('versions').values(history).execute();
    await writeBlobs(db, new Map(changes.map(({ span, content }) => [span.hash, content])));
    // Each version rewrites one file, and the newest removes it.
    const spansAt = (path: string) =>
      changes.flatMap(({ span }) => (span.fromVersion < versions ? { ...span, path } : []));
    await db.insertInto('sourceFiles').values(spansAt('public/news.txt')).execute();
    await db.insertInto('siteFiles').values(spansAt('news.txt')).execute();
  }
  await db
    .updateTable('projects')
    .set({ version: versions, workingVersion: versions })
    .where('id', '=', projectId)
    .execute();

  for (const batch of batches(numbers(2, projects), 1000)) {
    const rows = batch.map((at) => {
      const name = `app-${(at * 7919) % 1_000_003}`;
      const names = { name, foldedName: name, slug: name, previewLabel: `preview--${name}` };
      return { ...project, ...names, id: randomUUID(), workingVersion: null, updatedAt: project.updatedAt - at * 1000 };
    });
    await db.insertInto('projects').values(rows).execute();
  }
}

/** Postgres does this by itself while an installation grows over months. */
export const gatherStatistics = (db: Database) => sql`vacuum analyze`.execute(db);

/** An assistant that a person has approved. */
export async function addConnection(db: Database, userId: string, clientId: string): Promise<string> {
  const [id, now] = [randomUUID(), Date.now()];
  await db
    .insertInto('grants')
    .values({ id, codeHash: id, codeChallenge: id, userId, clientId, readOnly: 0, createdAt: now, connectedAt: now })
    .execute();
  return id;
}
