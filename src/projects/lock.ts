import { Mutex } from 'async-mutex';
import { Refusal } from '../core/refusal.ts';
import type { Database, Project } from '../store/schema.ts';
import { findProject, noSuchProject, type ProjectKey } from './find.ts';

const queues = new Map<string, Mutex>();

const mostOvertakings = 50;

/** A writer on another node is in no queue here. If it saves first, `work` starts over, as though it had waited. */
async function onNewest<T>(db: Database, key: ProjectKey, work: (project: Project) => Promise<T>): Promise<T> {
  for (let project = await findProject(db, key), overtaken = 0; ; overtaken++) {
    try {
      return await work(project);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'stale_version') || overtaken === mostOvertakings) throw error;
      const newest = await findProject(db, key);
      if (newest.version === project.version) throw error;
      project = newest;
    }
  }
}

/**
 * Gives `work` the project as it is once this process's earlier writers are through. That spares simultaneous
 * calls a conflict; what keeps the data right, across processes too, is `lockProject`.
 */
export async function inTurn<T>(db: Database, key: ProjectKey, work: (project: Project) => Promise<T>): Promise<T> {
  const queue = queues.get(key.id) ?? new Mutex();
  queues.set(key.id, queue);
  try {
    return await queue.runExclusive(() => onNewest(db, key, work));
  } finally {
    if (!queue.isLocked() && queues.get(key.id) === queue) queues.delete(key.id);
  }
}

/** Holds the project's row until the transaction ends, and marks the project as changed now. */
export async function lockProject(transaction: Database, { id, userId }: ProjectKey): Promise<Project> {
  const project = await transaction
    .updateTable('projects')
    .set({ updatedAt: Date.now() })
    .where('id', '=', id)
    .where('userId', '=', userId)
    .where('deletedAt', 'is', null)
    .returningAll()
    .executeTakeFirst();
  if (!project) throw noSuchProject(id);
  return project;
}

/** Holds the project's row like `lockProject`, for work that is no change to its owner. False if it is gone. */
export async function holdProject(transaction: Database, id: string): Promise<boolean> {
  const { numUpdatedRows } = await transaction
    .updateTable('projects')
    .set(({ ref }) => ({ version: ref('version') }))
    .where('id', '=', id)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** An edit owns its project's files from its start to its end. */
export async function refuseWhileEditing(db: Database, { lastRunId }: Project): Promise<void> {
  if (lastRunId === null) return;
  const run = await db.selectFrom('runs').select('status').where('id', '=', lastRunId).executeTakeFirst();
  if (run?.status === 'running') throw editRunning(lastRunId);
}

export function editRunning(runId: string): Refusal {
  return new Refusal(
    'edit_running',
    `An edit is running in this project (runId ${runId}): follow it with edit_status until it is done, or stop it with cancel_edit, and then try again.`,
    { runId },
  );
}
