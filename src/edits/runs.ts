import { sql } from 'kysely';
import { isId } from '../core/ids.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Database, Project, Run } from '../store/schema.ts';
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

/** With their projects. The status is spelled out, so that the partial index is used. */
export const openRuns = (db: Database) =>
  db
    .selectFrom('runs')
    .innerJoin('projects', 'projects.id', 'runs.projectId')
    .where('runs.status', '=', sql.lit('running' as const));

export async function isOpen(db: Database, id: string): Promise<boolean> {
  return (await openRuns(db).select('runs.id').where('runs.id', '=', id).executeTakeFirst()) !== undefined;
}

/** Updates the run only while it is open and this attempt has it. */
export const updateOwnRun = (db: Database, { id, attempt }: Run) =>
  db.updateTable('runs').where('id', '=', id).where('status', '=', 'running').where('attempt', '=', attempt);

/** From here on no earlier attempt can write. Gives nothing if the run has ended. */
export function beginAttempt(db: Database, id: string): Promise<Run | undefined> {
  return db
    .updateTable('runs')
    .set((row) => ({ attempt: row('attempt', '+', 1), attemptsUsed: row('attemptsUsed', '+', 1) }))
    .where('id', '=', id)
    .where('status', '=', 'running')
    .returningAll()
    .executeTakeFirst();
}

/** Ends an attempt without counting it. False if it had lost the run already. */
export async function withdrawAttempt(db: Database, run: Run): Promise<boolean> {
  const withdrawn = { attempt: run.attempt + 1, attemptsUsed: run.attemptsUsed - 1 };
  return (await updateOwnRun(db, run).set(withdrawn).executeTakeFirst()).numUpdatedRows > 0n;
}

/** Those whose run has ended, or has passed to a later attempt. */
export async function lostAttempts<Attempt extends { run: Run }>(db: Database, attempts: Attempt[]) {
  if (attempts.length === 0) return [];
  const ids = attempts.map(({ run }) => run.id);
  const open = await openRuns(db).select(['runs.id', 'runs.attempt']).where('runs.id', 'in', ids).execute();
  return attempts.filter(({ run }) => !open.some(({ id, attempt }) => id === run.id && attempt === run.attempt));
}
