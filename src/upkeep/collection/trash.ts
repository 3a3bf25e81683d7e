import { sql } from 'kysely';
import { trashMilliseconds } from '../../projects/trash.ts';
import { deleteInSteps, type Pass } from './pass.ts';

/** So that a node whose clock is behind cannot bring back a project that is half removed. */
const marginMilliseconds = 3_600_000;

/** The tables that can be large are emptied first, or the project's row would take them all with it in one step. */
async function remove(pass: Pass, id: string): Promise<void> {
  const own = sql<boolean>`"projectId" = ${id}`;
  const inSets = sql<boolean>`"setId" in (select "id" from "recordSets" where ${own})`;
  const inIndexes = sql<boolean>`"indexId" in (select "id" from "recordIndexes" where ${inSets})`;
  const inRuns = sql<boolean>`"runId" in (select "id" from "runs" where ${own})`;
  await deleteInSteps(pass, 'recordKeys', ['indexId', 'key'], inIndexes);
  await deleteInSteps(pass, 'recordFiles', ['setId', 'moment', 'field'], inSets);
  await deleteInSteps(pass, 'records', ['setId', 'moment'], inSets);
  await deleteInSteps(pass, 'appUsers', ['id'], own);
  await deleteInSteps(pass, 'runEvents', ['runId', 'number'], inRuns);
  await deleteInSteps(pass, 'siteFiles', ['projectId', 'toVersion', 'path'], own);
  await deleteInSteps(pass, 'sourceFiles', ['projectId', 'toVersion', 'path'], own);
  await deleteInSteps(pass, 'versions', ['projectId', 'version'], own);
  await pass.store.db.deleteFrom('projects').where('id', '=', id).execute();
}

/** A project's slugs are no part of it, and stay with its account. */
export async function emptyTrash(pass: Pass): Promise<void> {
  const due = await pass.store.db
    .selectFrom('projects')
    .select('id')
    .where('deletedAt', '<', pass.now - trashMilliseconds - marginMilliseconds)
    .execute();
  for (const { id } of due) await remove(pass, id);
}
