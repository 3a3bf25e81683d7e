import { randomUUID } from 'node:crypto';
import { limits } from '../core/limits.ts';
import type { ModelSettings } from '../core/model-settings.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { findProject, type ProjectKey } from '../projects/find.ts';
import { editRunning, inTurn } from '../projects/lock.ts';
import { requireRoom } from '../store/quotas.ts';
import type { Database, Project, Run } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { type Attachments, storePictures } from './attachments.ts';
import { budgetRefusal } from './budget.ts';
import type { Queue } from './queue.ts';
import { openRuns, outcomeOf, readRun } from './runs.ts';

export interface EditRequest {
  prompt: string;
  model: string;
  attachments: Attachments;
  idempotencyKey?: string;
  /** Whether a repeat of a long edit that just succeeded is taken for a client's automatic resend. */
  mayBeResent: boolean;
}

export interface Admission {
  run: Run;
  as: 'new' | 'joined' | 'replayed';
}

/** Some assistants give up on a tool after 60 seconds and send it again. */
const resend = { afterMilliseconds: 50_000, withinMilliseconds: 10 * 60_000 };

export function noModel(): Refusal {
  return new Refusal(
    'no_model',
    "No model is set: have the owner choose one on the studio's Model page (or start Setherion with SETHERION_MODEL), or write the files yourself with change_files, which works without one.",
  );
}

/** Finds the run that answers a request, or records and queues a new one. */
export function admitEdit(
  store: Store,
  queue: Queue,
  key: ProjectKey,
  request: EditRequest,
  model?: ModelSettings,
): Promise<Admission> {
  const { db } = store;
  return inTurn(db, key, () =>
    db.transaction().execute(async (transaction): Promise<Admission> => {
      // Holds the project's row, but not as `lockProject` does: asking for an edit is no change yet.
      await transaction
        .updateTable('projects')
        .set({ userId: key.userId })
        .where('id', '=', key.id)
        .where('userId', '=', key.userId)
        .execute();
      const project = await findProject(transaction, key);
      const earlier = await findEarlier(transaction, project, request);
      if (earlier) return earlier;

      if (!model) throw noModel();
      if (request.model !== 'auto' && !model.models.includes(request.model)) {
        const choices = ['auto', ...model.models].join(', ');
        throw new Refusal(
          'invalid_input',
          `The model ${quote(request.model)} is not set up here: choose one of ${choices}.`,
        );
      }
      const overBudget = await budgetRefusal(transaction, project.userId);
      if (overBudget) throw overBudget;
      const run = await transaction
        .insertInto('runs')
        .values({
          id: randomUUID(),
          projectId: project.id,
          prompt: request.prompt,
          model: request.model,
          status: 'running',
          attempt: 0,
          attemptsUsed: 0,
          element: request.attachments.element && JSON.stringify(request.attachments.element),
          attachmentsDigest: request.attachments.digest,
          startedAt: Date.now(),
        })
        .returningAll()
        .executeTakeFirstOrThrow();
      await queue.add(transaction, { runId: run.id, userId: project.userId });
      await refuseTooMany(transaction, project.userId);
      await storePictures(transaction, store.quotas, run, request.attachments);
      await requireRoom(transaction, store.quotas, project.userId, { bytes: limits.freeBytesForEdit });
      await rememberKey(transaction, run, request);
      await transaction.updateTable('projects').set({ lastRunId: run.id }).where('id', '=', project.id).execute();
      return { run, as: 'new' };
    }),
  );
}

/** Counts the new run too. */
async function refuseTooMany(db: Database, userId: string): Promise<void> {
  const { open } = await openRuns(db)
    .select(({ fn }) => fn.countAll<number>().as('open'))
    .where('projects.userId', '=', userId)
    .executeTakeFirstOrThrow();
  if (open <= limits.openEditsInAccount) return;
  throw new Refusal(
    'rate_limited',
    `This account has ${limits.openEditsInAccount} edits running, which is the most at once: wait for one to end, or stop one with cancel_edit.`,
    { retryAfterSeconds: 30 },
  );
}

async function findEarlier(db: Database, project: Project, request: EditRequest): Promise<Admission | undefined> {
  const isSame = (run: Run) =>
    run.prompt.trim() === request.prompt.trim() && run.attachmentsDigest === request.attachments.digest;

  if (request.idempotencyKey !== undefined) {
    const keyed = await db
      .selectFrom('runKeys')
      .innerJoin('runs', 'runs.id', 'runKeys.runId')
      .selectAll('runs')
      .where('runKeys.projectId', '=', project.id)
      .where('runKeys.key', '=', request.idempotencyKey)
      .executeTakeFirst();
    if (keyed && isSame(keyed)) return { run: keyed, as: 'joined' };
    if (keyed) throw new Refusal('conflict', 'This Idempotency-Key was used with another prompt: send a new key.');
  }

  if (project.lastRunId === null) return undefined;
  const run = await readRun(db, project.lastRunId);
  if (run.status === 'running' && isSame(run)) {
    await rememberKey(db, run, request);
    return { run, as: 'joined' };
  }
  const resent = request.mayBeResent && (await replayableRuns(db, project)).find(isSame);
  if (resent) return { run: resent, as: 'replayed' };
  if (run.status === 'running') throw editRunning(run.id);
  return undefined;
}

async function rememberKey(db: Database, run: Run, { idempotencyKey: key }: EditRequest): Promise<void> {
  if (key !== undefined)
    await db.insertInto('runKeys').values({ projectId: run.projectId, key, runId: run.id }).execute();
}

/** Long runs that just succeeded with the newest version. A question or a failure may have come after them. */
async function replayableRuns(db: Database, project: Project): Promise<Run[]> {
  const recent = await db
    .selectFrom('runs')
    .selectAll()
    .where('projectId', '=', project.id)
    .where('finishedAt', '>', Date.now() - resend.withinMilliseconds)
    .where((row) => row(row('finishedAt', '-', row.ref('startedAt')), '>', resend.afterMilliseconds))
    .orderBy('finishedAt', 'desc')
    .execute();
  return recent.filter((run) => {
    const outcome = outcomeOf(run);
    return outcome?.ok && outcome.version === project.version;
  });
}
