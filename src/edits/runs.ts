import { isId } from '../core/ids.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Database, Project, Run } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import type { Checks, EarlierEdit, PointedElement, Usage } from './types.ts';

export type Outcome =
  | { ok: true; version: number; summary: string; changedFiles: string[]; usage: Usage; checks?: Checks }
  | { ok: false; code: 'edit_failed' | 'edit_cancelled'; reason: string; usage?: Usage };

export function outcomeOf(run: Run): Outcome | undefined {
  return run.outcome === null ? undefined : JSON.parse(run.outcome);
}

export function elementOf(run: Run): PointedElement | undefined {
  return run.element === null ? undefined : JSON.parse(run.element);
}

/** Newest first. */
export async function listRuns(db: Database, projectId: string, offset: number, limit: number) {
  const all = db.selectFrom('runs').where('projectId', '=', projectId);
  const runs = await all.selectAll().orderBy('startedAt', 'desc').orderBy('id').limit(limit).offset(offset).execute();
  const { total } = await all.select(({ fn }) => fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  return { runs, total };
}

/** The project's last few edits that succeeded, newest first. */
export async function earlierEdits(db: Database, projectId: string): Promise<EarlierEdit[]> {
  const runs = await db
    .selectFrom('runs')
    .selectAll()
    .where('projectId', '=', projectId)
    .orderBy('startedAt', 'desc')
    .limit(20)
    .execute();
  const succeeded = runs.flatMap((run) => {
    const outcome = outcomeOf(run);
    return outcome?.ok ? { instruction: run.prompt, summary: outcome.summary, changedFiles: outcome.changedFiles } : [];
  });
  return succeeded.slice(0, 4);
}

export function readRun(db: Database, id: string): Promise<Run> {
  return db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

export async function findRun(db: Database, project: Project, runId: string): Promise<Run> {
  const id = runId === 'latest' ? project.lastRunId : runId;
  if (id === null) throw new Refusal('not_found', 'This project has had no edits: start one with edit_project.');
  const run = isId(id)
    ? await db
        .selectFrom('runs')
        .selectAll()
        .where('id', '=', id)
        .where('projectId', '=', project.id)
        .executeTakeFirst()
    : undefined;
  if (run) return run;
  throw new Refusal('not_found', `The edit ${quote(id)} was not found in this project: use "latest" for its newest.`);
}

/** Ends a run, unless it has ended or, where `attempt` is given, a later attempt has taken it over. */
export async function endRun(db: Database, run: { id: string; attempt?: number }, outcome: Outcome): Promise<boolean> {
  if (!db.isTransaction) return db.transaction().execute((transaction) => endRun(transaction, run, outcome));
  const { id, attempt } = run;
  let update = db
    .updateTable('runs')
    .set({ status: 'done', outcome: JSON.stringify(outcome), finishedAt: Date.now() })
    .where('id', '=', id)
    .where('status', '=', 'running');
  if (attempt !== undefined) update = update.where('attempt', '=', attempt);
  if ((await update.executeTakeFirst()).numUpdatedRows === 0n) return false;
  await db.deleteFrom('runCheckpoints').where('runId', '=', id).execute();
  return true;
}

/** The run once it is done, or as it is when the time is up or the caller has gone. */
export async function waitForRun(
  { db, events }: Store,
  id: string,
  seconds: number,
  signal: AbortSignal,
): Promise<Run> {
  const { promise: woken, resolve: wake } = Promise.withResolvers<void>();
  const onWake = () => wake();
  // Listening starts before the first look, so that an ending in between is not missed.
  events.on(`run:${id}`, onWake);
  signal.addEventListener('abort', onWake);
  const timer = setTimeout(onWake, seconds * 1000);
  try {
    const run = await readRun(db, id);
    if (run.status === 'done' || seconds === 0 || signal.aborted) return run;
    await woken;
    return await readRun(db, id);
  } finally {
    clearTimeout(timer);
    events.off(`run:${id}`, onWake);
    signal.removeEventListener('abort', onWake);
  }
}
