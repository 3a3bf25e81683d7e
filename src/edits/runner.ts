import { setTimeout } from 'node:timers/promises';
import { log } from '../core/log.ts';
import { asRefusal } from '../core/unexpected.ts';
import type { ProjectKey } from '../projects/find.ts';
import type { Run } from '../store/schema.ts';
import { type Admission, admitEdit, type EditRequest } from './admit.ts';
import { readyModel } from './model-choice.ts';
import { type EditDeps, performRun } from './perform.ts';
import { endRun, type Outcome } from './runs.ts';

export interface Runner {
  start(key: ProjectKey, request: EditRequest): Promise<Admission>;
  /** Resolves once the run has stopped; false if it had ended by itself. */
  cancel(runId: string): Promise<boolean>;
  /** Takes up the runs that the last process left unfinished. */
  resume(): Promise<void>;
  /** Stops work but leaves the runs open, for `resume`. */
  close(): Promise<void>;
}

const mostAttempts = 3;

const failure = (reason: string): Outcome => ({ ok: false, code: 'edit_failed', reason });

/** Runs edits apart from the requests that asked for them, so that they outlive a caller who goes away. */
export function createRunner(deps: EditDeps): Runner {
  const { db, events } = deps.store;
  const active = new Map<string, { controller: AbortController; stopped: Promise<void> }>();

  /** A run that stayed open would lock its project, so this outlasts a database that is briefly away. */
  async function fail(run: Run, reason: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await endRun(db, run, failure(reason));
        return;
      } catch (error) {
        log.warn({ err: error, runId: run.id }, 'could not record a failed edit');
        await setTimeout(1000);
      }
    }
  }

  function launch(run: Run): void {
    const controller = new AbortController();
    const { signal } = controller;
    const stopped = performRun(deps, run, signal)
      .catch((error) => (signal.aborted ? undefined : fail(run, asRefusal(error).message, signal)))
      .finally(() => {
        active.delete(run.id);
        events.emit(`run:${run.id}`);
        events.emit('runs', run.projectId);
      });
    active.set(run.id, { controller, stopped });
    events.emit('runs', run.projectId);
  }

  async function stop(runId: string): Promise<void> {
    const work = active.get(runId);
    work?.controller.abort();
    await work?.stopped;
  }

  return {
    async start(key, request) {
      const admission = await admitEdit(db, key, request, await readyModel(deps));
      if (admission.as === 'new') launch(admission.run);
      return admission;
    },

    async cancel(runId) {
      const cancelled = await endRun(db, { id: runId }, { ok: false, code: 'edit_cancelled', reason: '' });
      await stop(runId);
      events.emit(`run:${runId}`);
      return cancelled;
    },

    async resume() {
      const unfinished = await db
        .updateTable('runs')
        .set((row) => ({ attempt: row('attempt', '+', 1) }))
        .where('status', '=', 'running')
        .returningAll()
        .execute();
      for (const run of unfinished) {
        if (run.attempt <= mostAttempts) launch(run);
        else
          await endRun(
            db,
            run,
            failure(`The server stopped ${mostAttempts} times while working on it: send it again.`),
          );
      }
    },

    async close() {
      await Promise.all([...active.keys()].map(stop));
    },
  };
}
