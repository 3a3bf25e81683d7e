import { AsyncLocalStorage } from 'node:async_hooks';
import { Mutex } from 'async-mutex';
import { log } from '../core/log.ts';
import type { Settings } from '../core/settings.ts';
import type { ProjectKey } from '../projects/find.ts';
import type { Run } from '../store/schema.ts';
import { type Admission, admitEdit, type EditRequest } from './admit.ts';
import { attemptRun } from './attempt.ts';
import { readyModel } from './model-choice.ts';
import type { EditDeps } from './perform.ts';
import type { Taken, Ticket } from './queue.ts';
import { sqliteQueue } from './queue-sqlite.ts';
import { turns } from './queue-turns.ts';
import { endRun, lostAttempts, readRun } from './runs.ts';

export interface Runner {
  start(key: ProjectKey, request: EditRequest): Promise<Admission>;
  /** Resolves once the run can write nothing more; false if it had ended by itself. */
  cancel(runId: string): Promise<boolean>;
  /** Begins to take up the runs that no node is working on. */
  resume(): Promise<void>;
  /** Hands its runs to other nodes or to the next start. Edits are still admitted, and wait for those too. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

interface Work {
  run: Run;
  ticket: Ticket;
  stop(): void;
  stopped: Promise<void>;
}

/** How often tickets are renewed, and the queue is looked at for what no event has told of. */
const beatMilliseconds = 3000;

const warn = (error: Error) => log.warn({ cause: error.message }, 'could not reach the queue of edits');

/** Gives a function that has `task` run soon, one at a time however often it is asked. */
function onDemand(task: () => Promise<void>): () => Promise<void> {
  const turn = new Mutex();
  let next: Promise<void> | undefined;
  // Bound, or one account's edit would be logged as part of whichever request woke the queue.
  return AsyncLocalStorage.bind(() => {
    next ??= turn.runExclusive(() => {
      next = undefined;
      return task().catch(warn);
    });
    return next;
  });
}

/** Runs edits apart from the requests that asked for them, so that they outlive a caller who goes away. */
export async function createRunner(
  deps: EditDeps,
  { databaseUrl, editsAtOnce }: Pick<Settings, 'databaseUrl' | 'editsAtOnce'>,
): Promise<Runner> {
  const { db, events } = deps.store;
  const queue = databaseUrl
    ? await (await import('./queue-postgres.ts')).postgresQueue(db, databaseUrl)
    : sqliteQueue(db);
  const working = new Set<Work>();
  const leaving = new AbortController();
  let servedLast: string | undefined;
  let beats: NodeJS.Timeout | undefined;

  function launch(run: Run, ticket: Ticket): void {
    const controller = new AbortController();
    const stop = () => controller.abort();
    // This is how a cancel arrives, from any node.
    events.on(`run:${run.id}`, stop);
    const stopped = attemptRun(deps, run, ticket, { stop: controller.signal, leave: leaving.signal }).then(() => {
      working.delete(work);
      events.off(`run:${run.id}`, stop);
      events.emit('runs', run.projectId);
    });
    const work = { run, ticket, stop, stopped };
    working.add(work);
    servedLast = ticket.userId;
  }

  async function takeNext(): Promise<Taken | undefined> {
    const accounts = [...working].map(({ ticket }) => ticket.userId);
    for (const passedOver of turns(editsAtOnce, accounts, servedLast)) {
      const taken = await queue.take(passedOver);
      if (taken) return taken;
    }
    return undefined;
  }

  const fill = onDemand(async () => {
    while (!leaving.signal.aborted) {
      const taken = await takeNext();
      if (!taken) return;
      if (taken.run) launch(taken.run, taken.ticket);
      else await taken.ticket.remove();
    }
  });

  const review = onDemand(async () => {
    if (leaving.signal.aborted) return;
    for (const { stop } of await lostAttempts(db, [...working])) stop();
    await queue.adopt();
    void fill();
  });

  function beat(): void {
    for (const { ticket } of working) ticket.renew().catch(warn);
    void review();
  }

  async function drain(): Promise<void> {
    leaving.abort();
    events.off('runs', fill).off('reset', beat);
    // What is being taken at this moment is handed over too.
    await Promise.all([review(), fill()]);
    for (const { stop } of working) stop();
    await Promise.all([...working].map(({ stopped }) => stopped));
    clearInterval(beats);
  }

  return {
    async start(key, request) {
      const admission = await admitEdit(deps.store, queue, key, request, await readyModel(deps));
      if (admission.as === 'new') events.emit('runs', admission.run.projectId);
      return admission;
    },

    async cancel(runId) {
      const cancelled = await endRun(db, { id: runId }, { ok: false, code: 'edit_cancelled', reason: '' });
      events.emit(`run:${runId}`);
      await Promise.all([...working].map(({ run, stopped }) => run.id === runId && stopped));
      if (cancelled) events.emit('runs', (await readRun(db, runId)).projectId);
      return cancelled;
    },

    async resume() {
      events.on('runs', fill).on('reset', beat);
      beats = setInterval(beat, beatMilliseconds).unref();
      await review();
    },

    drain,

    async close() {
      await drain();
      await queue.close();
    },
  };
}
