import { randomUUID } from 'node:crypto';
import { limits, megabytes } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { count } from '../../core/text.ts';
import { batches } from '../../store/batches.ts';
import { chargeAccount, countedDataBytes } from '../../store/quotas.ts';
import type { Usage } from '../../store/record-schema.ts';
import type { Space } from '../space.ts';
import { addKeys, indexesOf, removeKeys } from './indexes.ts';
import { recordKey } from './keys.ts';
import { type OpenSet, unseen } from './sets.ts';
import { filesIn, type Stored, type Values } from './stored.ts';

/** A record that is created has no `before`, and one that is deleted no `after`. */
export interface Revision {
  before?: Stored | undefined;
  after?: Stored | undefined;
}

export function newStored({ set }: OpenSet, owner: string | null, values: Values): Stored {
  const moment = Math.max(Date.now() * 1000, set.lastMoment + 1);
  set.lastMoment = moment;
  return {
    moment,
    id: randomUUID(),
    owner,
    updatedAt: Math.floor(moment / 1000),
    data: JSON.stringify(values),
    values,
  };
}

const sideOf = (revisions: Revision[], side: keyof Revision) => revisions.flatMap((revision) => revision[side] ?? []);

function usageAfter(usage: Usage, revisions: Revision[]): Usage {
  const next = { ...usage };
  const add = ({ data, values }: Stored, sign: number) => {
    next.records += sign;
    next.bytes += sign * Buffer.byteLength(data);
    for (const [, { bytes }] of filesIn(values)) next.fileBytes += sign * bytes;
  };
  for (const { before, after } of revisions) {
    if (before) add(before, -1);
    if (after) add(after, 1);
  }
  return next;
}

const quotas = [
  ['records', limits.app.records, count(limits.app.records, 'record')],
  ['bytes', limits.app.allRecordsBytes, `${megabytes(limits.app.allRecordsBytes)} of records`],
  ['fileBytes', limits.app.allUploadsBytes, `${megabytes(limits.app.allUploadsBytes)} of uploaded files`],
] as const;

/** An app that is over a quota may still shrink. */
export function refusePastQuota({ usage }: OpenSet, revisions: Revision[]): void {
  const next = usageAfter(usage, revisions);
  for (const [measure, most, text] of quotas) {
    if (next[measure] <= most || next[measure] <= usage[measure]) continue;
    throw new Refusal('too_large', `An app may hold ${text}, and this would pass that: delete some first.`);
  }
}

export async function chargeGrowth({ store, projectId }: Space, { db, usage }: OpenSet, revisions: Revision[]) {
  const counted = ({ bytes, fileBytes }: Usage) => countedDataBytes(bytes + fileBytes);
  const bytes = counted(usageAfter(usage, revisions)) - counted(usage);
  if (store.quotas) await chargeAccount(db, store.quotas, projectId, { projects: 0, bytes });
}

/** Writes records with their keys, files and counts. Each record may have one revision. */
export async function saveRevisions({ db, set, usage }: OpenSet, revisions: Revision[]): Promise<void> {
  const { id: setId, projectId, stage } = set;
  const [befores, afters] = [sideOf(revisions, 'before'), sideOf(revisions, 'after')];
  for (const moments of batches(befores.map(({ moment }) => moment))) {
    for (const table of ['records', 'recordFiles'] as const) {
      await db.deleteFrom(table).where('setId', '=', unseen(setId)).where('moment', 'in', moments).execute();
    }
  }
  for (const rows of batches(afters.map(({ values: _, ...row }) => ({ setId, ...row })))) {
    await db.insertInto('records').values(rows).execute();
  }
  const files = afters.flatMap(({ moment, values }) =>
    filesIn(values).map(([field, { hash }]) => ({ setId, moment, field, hash })),
  );
  for (const rows of batches(files)) await db.insertInto('recordFiles').values(rows).execute();

  for (const index of await indexesOf(db, setId)) {
    const moved = revisions.filter(
      ({ before, after }) => !before || !after || recordKey(before, index.columns) !== recordKey(after, index.columns),
    );
    await removeKeys(db, index, sideOf(moved, 'before'));
    await addKeys(db, index, sideOf(moved, 'after'));
  }

  const records = set.records + afters.length - befores.length;
  await db
    .updateTable('recordSets')
    .set({ records, lastMoment: set.lastMoment, seeded: set.seeded })
    .where('id', '=', setId)
    .execute();
  await db
    .updateTable('recordStages')
    .set(usageAfter(usage, revisions))
    .where('projectId', '=', projectId)
    .where('stage', '=', stage)
    .execute();
}
