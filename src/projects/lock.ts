import { Mutex } from 'async-mutex';
import { Refusal } from '../core/refusal.ts';
import type { Database, Project } from '../store/schema.ts';
import { findProject, noSuchProject, type ProjectKey } from './find.ts';

const queues = new Map<string, Mutex>();

/**
 * Gives `work` the project as it is once this process's earlier writers are through. That spares simultaneous
 * calls a conflict; what keeps the data right, across processes too, is `lockProject`.
 */
export async function inTurn<T>(db: Database, key: ProjectKey, work: (project: Project) => Promise<T>): Promise<T> {
  const queue = queues.get(key.id) ?? new Mutex();
  queues.set(key.id, queue);
  try {
    return await queue.runExclusive(async () => work(await findProject(db, key)));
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
