import type { RecordsChanged } from '../../core/backend.ts';
import { isObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { batches } from '../../store/batches.ts';
import { writeBlobs } from '../../store/blobs.ts';
import type { Actor, Space } from '../space.ts';
import { holdsExactly } from './filter.ts';
import { columnOf } from './keys.ts';
import { prepare } from './prepare.ts';
import { collectionOf } from './read.ts';
import { noSuchRecord, readableBy, requireAccess, userIdOf } from './rules.ts';
import { chargeGrowth, newStored, type Revision, refusePastQuota, saveRevisions } from './save.ts';
import { findStored, type OpenSet, setsOf, withSet } from './sets.ts';
import { type AppRecord, recordOf, type Stored, type Values, valueIn } from './stored.ts';
import { taken } from './taken.ts';
import { watchUnique } from './unique.ts';
import { newValues, updatedValues, type Writer } from './values.ts';

export type RecordChange = { create: Values } | { id: string; update: Values } | { id: string; delete: true };

const changesInEvent = 50;

function readFields(body: unknown): Values {
  if (isObject(body)) return body;
  throw new Refusal('invalid_input', 'The fields are not an object: send them like {"title": "Milk"}.');
}

function refuseUnexpected({ collection }: Writer, stored: Stored, expected: unknown): void {
  for (const [name, value] of Object.entries(readFields(expected))) {
    if (holdsExactly(stored, columnOf(collection, name), value)) continue;
    throw new Refusal(
      'conflict',
      `${quote(name)} is no longer what was expected: read the record again, and then decide.`,
    );
  }
}

function revise(open: OpenSet, writer: Writer, change: RecordChange, current: Map<string, Stored>): Revision {
  const { collection, actor } = writer;
  if ('create' in change) {
    requireAccess(collection, 'create', actor, userIdOf(actor));
    return { after: newStored(open, userIdOf(actor), newValues(writer, readFields(change.create))) };
  }
  const before = current.get(change.id);
  if (!before) throw noSuchRecord(collection, change.id);
  requireAccess(collection, 'update' in change ? 'update' : 'delete', actor, before.owner);
  if (!('update' in change)) return { before };
  const { $expect = {}, ...given } = readFields(change.update);
  refuseUnexpected(writer, before, $expect);
  const values = updatedValues(writer, before.values, given);
  // It always moves on, so that expecting an `updatedAt` notices every other change.
  const updatedAt = Math.max(Date.now(), before.updatedAt + 1);
  return { before, after: { ...before, values, data: JSON.stringify(values), updatedAt } };
}

function refuseOversized({ before, after }: Revision): void {
  const bytes = Buffer.byteLength(after?.data ?? '');
  if (bytes <= limits.app.recordBytes || bytes <= Buffer.byteLength(before?.data ?? '')) return;
  throw new Refusal(
    'too_large',
    `A record may take ${limits.app.recordBytes / 1024} KB: shorten it, or put the content in a file field.`,
  );
}

async function refuseDangling(
  space: Space,
  { db }: OpenSet,
  { collection, actor }: Writer,
  { before, after }: Revision,
) {
  for (const [name, field] of collection.fields) {
    if (!after || field.collection === undefined) continue;
    const id = valueIn(after.values, name, field.type);
    if (typeof id !== 'string' || (before && id === valueIn(before.values, name, field.type))) continue;
    const readable = readableBy(collectionOf(space, field.collection), actor);
    const set = await setsOf(db, space.projectId, space.stage).where('name', '=', field.collection).executeTakeFirst();
    if (set && (await findStored(db, set.id, readable, [id])).size > 0) continue;
    throw new Refusal(
      'invalid_input',
      `${quote(name)} names no record in ${quote(field.collection)}: give the id of one.`,
    );
  }
}

/** All or none. Each change's record is returned as it left it, or as it was if deleted. */
export async function changeRecords(
  space: Space,
  actor: Actor,
  name: string,
  changes: RecordChange[],
): Promise<AppRecord[]> {
  const collection = collectionOf(space, name);
  const { setId, indexIdOf } = await prepare(space, collection);
  const writer: Writer = { collection, actor, blobs: new Map() };

  const steps = await withSet(space, name, async (open) => {
    const ids = changes.flatMap((change) => ('create' in change ? [] : change.id));
    const original = await findStored(open.db, setId, readableBy(collection, actor), ids);
    const current = new Map(original);
    const clashOf = watchUnique(open.db, collection, indexIdOf);
    const steps: Revision[] = [];
    for (const [index, change] of changes.entries()) {
      try {
        const step = revise(open, writer, change, current);
        refuseOversized(step);
        await refuseDangling(space, open, writer, step);
        const clash = await clashOf(step);
        if (clash) throw taken(clash, actor, step.after?.owner ?? null);
        if (step.after) current.set(step.after.id, step.after);
        else if (step.before) current.delete(step.before.id);
        steps.push(step);
      } catch (error) {
        throw error instanceof Refusal ? new Refusal(error.code, error.message, { ...error.details, index }) : error;
      }
    }
    const touched = new Set([...original.keys(), ...current.keys()]);
    const revisions = [...touched].map((id) => ({ before: original.get(id), after: current.get(id) }));
    refusePastQuota(open, revisions);
    await writeBlobs(open.db, writer.blobs);
    await saveRevisions(open, revisions);
    await chargeGrowth(space, open, revisions);
    return steps;
  });

  const announced = steps.map(({ before, after }): RecordsChanged['changes'][number] => {
    const { id, owner } = (after ?? before) as Stored;
    return { action: before ? (after ? 'update' : 'delete') : 'create', id, owner };
  });
  for (const batch of batches(announced, changesInEvent)) {
    space.store.events.emit('records', {
      projectId: space.projectId,
      stage: space.stage,
      collection: name,
      changes: batch,
    });
  }
  return steps.map(({ before, after }) => recordOf(collection, (after ?? before) as Stored));
}
