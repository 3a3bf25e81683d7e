import { setTimeout as sleep } from 'node:timers/promises';
import { isoTime } from '../../core/time.ts';
import type { Store } from '../../store/store.ts';
import { collectBlobs } from './blobs.ts';
import { collectExpired } from './expired.ts';
import type { Pass } from './pass.ts';
import { dropOldPreviews } from './previews.ts';
import { emptyTrash } from './trash.ts';

const restMilliseconds = 3_600_000;
const renewalMilliseconds = 60_000;
const pauseMilliseconds = 10;

/** The fact that says when the next pass is due. The node that moves it on has the turn. */
const name = 'nextCollection';

/** Every step is whole by itself, so a pass may end anywhere. */
export async function collect(pass: Pass): Promise<void> {
  for (const part of [collectExpired, emptyTrash, dropOldPreviews, collectBlobs]) await part(pass);
}

/** Makes a pass, and says so, unless some node has worked on one within the hour. */
export async function collectIfDue(store: Store, signal: AbortSignal): Promise<boolean> {
  const now = Date.now();
  let nextAt = now + restMilliseconds;
  const turn = await store.db
    .insertInto('facts')
    .values({ name, value: isoTime(nextAt) })
    .onConflict((conflict) =>
      conflict
        .column('name')
        .doUpdateSet({ value: isoTime(nextAt) })
        .where('facts.value', '<=', isoTime(now)),
    )
    .returning('name')
    .executeTakeFirst();
  if (!turn) return false;

  async function pause(): Promise<void> {
    await sleep(pauseMilliseconds, undefined, { signal });
    const later = Date.now() + restMilliseconds;
    if (later - nextAt < renewalMilliseconds) return;
    const { numUpdatedRows } = await store.db
      .updateTable('facts')
      .set({ value: isoTime(later) })
      .where('name', '=', name)
      .where('value', '=', isoTime(nextAt))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw new Error('Another node has taken over.');
    nextAt = later;
  }
  await collect({ store, now, pause });
  return true;
}
