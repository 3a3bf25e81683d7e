import type { Collection, Stage } from '../../core/backend.ts';
import { isObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import type { Database } from '../../store/schema.ts';
import type { Actor, Space } from '../space.ts';
import { conditionOf, readSearch, readWhere } from './filter.ts';
import { owner } from './keys.ts';
import { readCursor, readSort } from './order.ts';
import { createSorter, findCandidates, pageOf, type Window } from './page.ts';
import { choosePlans } from './plan.ts';
import { prepare } from './prepare.ts';
import { noSuchRecord, readableBy } from './rules.ts';
import { countMatches } from './scan.ts';
import { findStored, rowsAfter, setsOf } from './sets.ts';
import { type AppRecord, filesIn, recordOf, type Stored, wholeRecordOf } from './stored.ts';
import type { StoredFile } from './upload.ts';

export type { AppRecord };

export interface Query {
  where?: unknown;
  /** Such as `-price,name`. */
  sort?: string | undefined;
  search?: string | undefined;
  limit?: number | undefined;
  cursor?: string | undefined;
  offset?: number | undefined;
  total?: boolean | undefined;
  expand?: readonly string[] | undefined;
}

export interface RecordList {
  records: AppRecord[];
  nextCursor: string | null;
  total?: number;
}

const unbounded = { records: Number.POSITIVE_INFINITY, bytes: Number.POSITIVE_INFINITY };

export function collectionOf({ definition }: Space, name: string): Collection {
  const collection = definition.collections.get(name);
  if (collection) return collection;
  throw new Refusal('not_found', `This app has no collection ${quote(name)}: check the name against backend.json.`);
}

function readWindow(
  collection: Collection,
  { sort, cursor, offset = 0, limit = limits.app.page.usual }: Query,
): Window {
  const { most } = limits.app.page;
  if (!Number.isInteger(limit) || limit < 1 || limit > most) {
    throw new Refusal('invalid_input', `"limit" is out of range: give a whole number from 1 to ${most}.`);
  }
  const order = readSort(collection, sort);
  return { order, after: cursor ? readCursor(order, cursor) : undefined, offset, limit };
}

/** The ids that a valid filter is confined to, if it names any. */
function idsIn(where: unknown): string[] | undefined {
  const test = isObject(where) ? where.id : undefined;
  const ids = isObject(test) ? (test.in ?? test.eq) : test;
  return ids === undefined ? undefined : [ids].flat().map(String);
}

async function findMatches(space: Space, actor: Actor, collection: Collection, query: Query, window: Window) {
  const conditions = [...readWhere(collection, query.where), ...readSearch(collection, query.search)];
  const readable = readableBy(collection, actor);
  if (!readable) return { candidates: [], total: 0 };
  const { db } = space.store;
  const { setId, indexes } = await prepare(space, collection);

  const ids = idsIn(query.where);
  if (ids) {
    const found = [...(await findStored(db, setId, readable, ids)).values()];
    const matches = found.filter((stored) => conditions.every(({ test }) => test(stored)));
    const sorter = createSorter(window);
    for (const stored of matches) sorter.add(stored);
    return { candidates: sorter.sorted(), total: matches.length };
  }

  // Other people's records are not even passed over, so they change neither the time taken nor whether a limit is met.
  const usable = readable.owner ? indexes.filter(({ columns }) => columns[0]?.name === owner.name) : indexes;
  if (readable.owner) conditions.push(conditionOf(owner, 'eq', readable.owner));
  const { narrowest, sorted } = choosePlans(usable, conditions, window.order);
  const budget = actor.kind === 'project-owner' ? unbounded : limits.app.scan;
  const source = { db, setId, plan: narrowest, owner: readable.owner, budget };
  const candidates = await findCandidates(source, sorted, window);
  if (!query.total) return { candidates, total: 0 };
  if (conditions.length > 0) return { candidates, total: await countMatches(source) };
  const set = await db.selectFrom('recordSets').select('records').where('id', '=', setId).executeTakeFirstOrThrow();
  return { candidates, total: set.records };
}

async function recordsOf(
  space: Space,
  actor: Actor,
  collection: Collection,
  page: Stored[],
  expand: readonly string[] = [],
) {
  const records = page.map((stored) => recordOf(collection, stored));
  for (const name of new Set(expand)) {
    const target = collection.fields.get(name)?.collection;
    if (target === undefined) {
      throw new Refusal(
        'invalid_input',
        `${quote(name)} is not a reference of ${quote(collection.name)}: leave it out of "expand".`,
      );
    }
    const targets = await getRecords(
      space,
      actor,
      target,
      records.map((record) => String(record[name])),
    );
    const byId = new Map<unknown, AppRecord>(targets.map((record) => [record.id, record]));
    for (const record of records)
      record.expanded = { ...(record.expanded as object), [name]: byId.get(record[name]) ?? null };
  }
  return records;
}

/** Someone who may read nothing gets an empty list. */
export async function listRecords(space: Space, actor: Actor, name: string, query: Query = {}): Promise<RecordList> {
  const collection = collectionOf(space, name);
  const window = readWindow(collection, query);
  const { candidates, total } = await findMatches(space, actor, collection, query, window);
  const { page, nextCursor } = pageOf(candidates, window);
  return {
    records: await recordsOf(space, actor, collection, page, query.expand),
    nextCursor,
    ...(query.total && { total }),
  };
}

/** In the order of `ids`, less those that are hidden or gone. */
export async function getRecords(
  space: Space,
  actor: Actor,
  name: string,
  ids: readonly string[],
  expand?: readonly string[],
): Promise<AppRecord[]> {
  const collection = collectionOf(space, name);
  const { setId } = await prepare(space, collection);
  const found = await findStored(space.store.db, setId, readableBy(collection, actor), ids);
  return recordsOf(
    space,
    actor,
    collection,
    [...new Set(ids)].flatMap((id) => found.get(id) ?? []),
    expand,
  );
}

export async function getRecord(
  space: Space,
  actor: Actor,
  name: string,
  id: string,
  expand?: readonly string[],
): Promise<AppRecord> {
  const [record] = await getRecords(space, actor, name, [id], expand);
  if (!record) throw noSuchRecord(collectionOf(space, name), id);
  return record;
}

export async function hasRecords(db: Database, projectId: string, stage: Stage, name: string): Promise<boolean> {
  const set = await setsOf(db, projectId, stage).where('name', '=', name).executeTakeFirst();
  return set !== undefined && set.records > 0;
}

/** Everything stored, with removed collections and fields. `files` has the real uploads, which JSON can only resemble. */
export async function* eachRecord(
  space: Space,
): AsyncGenerator<{ collection: string; record: AppRecord; files: [field: string, file: StoredFile][] }> {
  const { db } = space.store;
  for (const collection of space.definition.collections.values()) {
    if (collection.seed.length > 0) await prepare(space, collection);
  }
  const sets = await setsOf(db, space.projectId, space.stage).execute();
  for (const { id, name } of sets.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    for (let batch = await rowsAfter(db, id, 0); batch.length > 0; ) {
      for (const stored of batch)
        yield { collection: name, record: wholeRecordOf(stored), files: filesIn(stored.values) };
      batch = await rowsAfter(db, id, (batch.at(-1) as Stored).moment);
    }
  }
}
