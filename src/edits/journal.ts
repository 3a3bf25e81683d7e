import { Mutex } from 'async-mutex';
import { log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import type { Contents } from '../core/tree.ts';
import { writeBlobs } from '../store/blobs.ts';
import type { Database, Run } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import type { AgentState } from './agent/state.ts';
import type { SavedDraft } from './draft.ts';
import { updateOwnRun } from './runs.ts';
import type { RunEvent } from './types.ts';

export interface Checkpoint {
  state: AgentState;
  draft: SavedDraft;
}

/** A model streams many pieces a second, and each write waits for the disk. */
const batchMilliseconds = 250;

export async function readCheckpoint(db: Database, runId: string): Promise<Checkpoint | undefined> {
  const row = await db.selectFrom('runCheckpoints').select('content').where('runId', '=', runId).executeTakeFirst();
  return row && JSON.parse(row.content);
}

/** Holds the run's row for the rest of the transaction, if this attempt still owns the run. */
async function fence(transaction: Database, run: Run): Promise<void> {
  const { numUpdatedRows } = await updateOwnRun(transaction, run).set({ attempt: run.attempt }).executeTakeFirst();
  if (numUpdatedRows === 0n) throw new Refusal('conflict', 'The edit was stopped before it could be saved.');
}

async function appendEvents(transaction: Database, runId: string, events: RunEvent[]): Promise<void> {
  if (events.length === 0) return;
  const { last } = await transaction
    .selectFrom('runEvents')
    .select(({ fn }) => fn.max<number | null>('number').as('last'))
    .where('runId', '=', runId)
    .executeTakeFirstOrThrow();
  const rows = events.map(({ type, ...data }, index) => {
    return { runId, number: (last ?? 0) + index + 1, type, data: JSON.stringify(data) };
  });
  await transaction.insertInto('runEvents').values(rows).execute();
}

export type Journal = ReturnType<typeof openJournal>;

/** Writes one attempt's events and checkpoints, in order. Nothing is written once the attempt has lost its run. */
export function openJournal({ db, events }: Store, run: Run) {
  const turns = new Mutex();
  const storedHashes = new Set<string>();
  let waiting: RunEvent[] = [];
  let timer: NodeJS.Timeout | undefined;

  const write = (more?: (transaction: Database) => Promise<void>) =>
    turns.runExclusive(async () => {
      clearTimeout(timer);
      timer = undefined;
      const batch = waiting;
      waiting = [];
      if (batch.length === 0 && !more) return;
      await db.transaction().execute(async (transaction) => {
        await fence(transaction, run);
        await appendEvents(transaction, run.id, batch);
        await more?.(transaction);
      });
      events.emit(`progress:${run.id}`);
    });

  /** Events only tell of the work, so losing some is no reason to end it. */
  const flush = () =>
    write().catch((error) => {
      if (!(error instanceof Refusal)) log.warn({ err: error, runId: run.id }, "could not store an edit's events");
    });

  return {
    flush,

    report(event: RunEvent): void {
      const last = waiting.at(-1);
      if (event.type === 'text' && last?.type === 'text') last.text += event.text;
      else waiting.push(event);
      timer ??= setTimeout(flush, batchMilliseconds);
    },

    async save(checkpoint: Checkpoint, contents: Contents): Promise<void> {
      const content = JSON.stringify(checkpoint);
      const usage = JSON.stringify(checkpoint.state.usage);
      await write(async (transaction) => {
        await writeBlobs(transaction, new Map([...contents].filter(([hash]) => !storedHashes.has(hash))));
        await transaction.updateTable('runs').set({ usage }).where('id', '=', run.id).execute();
        await transaction
          .insertInto('runCheckpoints')
          .values({ runId: run.id, content })
          .onConflict((conflict) => conflict.column('runId').doUpdateSet({ content }))
          .execute();
      });
      // Only what the newest checkpoint names is kept from collection.
      storedHashes.clear();
      for (const hash of contents.keys()) storedHashes.add(hash);
    },
  };
}
