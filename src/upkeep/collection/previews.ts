import { sql } from 'kysely';
import { dayMilliseconds, limits } from '../../core/limits.ts';
import { holdProject } from '../../projects/lock.ts';
import type { Database } from '../../store/schema.ts';
import { deleteUnservedFiles } from '../../store/trees.ts';
import type { Pass } from './pass.ts';

const versionsInStep = 20;

/** Versions with stored output that was never published, is not the preview, and was not built lately. */
const oldPreviews = (db: Database, now: number) =>
  db
    .selectFrom('versions')
    .innerJoin('projects', 'projects.id', 'versions.projectId')
    .where('publishedAt', 'is', null)
    .where('siteDroppedAt', 'is', null)
    .where('problems', 'is', null)
    .whereRef('versions.version', '<', 'workingVersion')
    .where(sql`coalesce("rebuiltAt", "versions"."createdAt")`, '<', now - limits.previewDays * dayMilliseconds);

/** Under the project's lock, which publishing and rebuilding take too. */
async function dropSome(transaction: Database, projectId: string, now: number): Promise<number[]> {
  await holdProject(transaction, projectId);
  const rows = await oldPreviews(transaction, now)
    .select('versions.version')
    .where('projectId', '=', projectId)
    .orderBy('versions.version')
    .limit(versionsInStep)
    .execute();
  const versions = rows.map(({ version }) => version);
  if (versions.length === 0) return versions;
  await transaction
    .updateTable('versions')
    .set({ siteDroppedAt: now })
    .where('projectId', '=', projectId)
    .where('version', 'in', versions)
    .execute();
  await deleteUnservedFiles(transaction, projectId, Math.min(...versions), Math.max(...versions));
  return versions;
}

export async function dropOldPreviews({ store: { db, events }, now, pause }: Pass): Promise<void> {
  for (let from = ''; ; await pause()) {
    const next = await oldPreviews(db, now)
      .select('projectId')
      .where('projectId', '>=', from)
      .orderBy('projectId')
      .limit(1)
      .executeTakeFirst();
    if (!next) return;
    const { projectId } = next;
    events.emit('sites', projectId, await db.transaction().execute((held) => dropSome(held, projectId, now)));
    from = projectId;
  }
}
