import { setTimeout } from 'node:timers/promises';
import { log } from '../core/log.ts';
import { asRefusal, isOutage } from '../core/unexpected.ts';
import type { Run } from '../store/schema.ts';
import { type EditDeps, performRun } from './perform.ts';
import type { Ticket } from './queue.ts';
import { endRun, isOpen, withdrawAttempt } from './runs.ts';

const mostAttempts = 3;

const retryMilliseconds = 1000;

/** Gives the reason if the run is to fail. Being stopped, or losing the database, is no fault of the edit's. */
async function work(deps: EditDeps, run: Run, signal: AbortSignal): Promise<string | undefined> {
  if (run.attemptsUsed > mostAttempts) {
    return `The server stopped ${mostAttempts} times while working on it: send it again.`;
  }
  try {
    await performRun(deps, run, signal);
  } catch (error) {
    if (signal.aborted) return undefined;
    if (!isOutage(error)) return asRefusal(error).message;
    log.warn({ cause: (error as Error).message, runId: run.id }, 'an edit lost the database, and will go on later');
    await setTimeout(retryMilliseconds);
  }
  return undefined;
}

/** Leaves the run ended or back in the queue, unless another attempt has it by now. */
async function settle({ store: { db, events } }: EditDeps, run: Run, ticket: Ticket, reason?: string): Promise<void> {
  if (reason !== undefined) await endRun(db, run, { ok: false, code: 'edit_failed', reason });
  if (await isOpen(db, run.id)) {
    await db.transaction().execute(async (transaction) => {
      if (await withdrawAttempt(transaction, run)) await ticket.putBack(transaction);
    });
    return;
  }
  events.emit(`run:${run.id}`);
  await ticket.remove();
}

/** Makes one attempt at a run, and never rejects. `stop` ends the work, and `leave` the wait for a database that is away. */
export async function attemptRun(
  deps: EditDeps,
  run: Run,
  ticket: Ticket,
  { stop, leave }: Record<'stop' | 'leave', AbortSignal>,
): Promise<void> {
  const reason = await work(deps, run, stop);
  // A run that stayed open would lock its project.
  for (;;) {
    try {
      return await settle(deps, run, ticket, reason);
    } catch (error) {
      log.warn({ cause: (error as Error).message, runId: run.id }, 'could not record where an edit stands');
      if (leave.aborted) return;
      await setTimeout(retryMilliseconds);
    }
  }
}
