import { setImmediate } from 'node:timers/promises';
import { type Expression, sql } from 'kysely';
import { limits, megabytes } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { count } from '../../core/text.ts';
import { compiledOnce, type Slot } from '../../store/compiled.ts';
import type { Database } from '../../store/schema.ts';
import type { Span } from './filter.ts';
import { bytesOf } from './keys.ts';
import type { Plan } from './plan.ts';
import { unseen } from './sets.ts';
import { parseRow, type Stored } from './stored.ts';

export interface Source {
  db: Database;
  setId: number;
  plan: Plan;
  /** Whose records alone may be read. */
  owner: string | undefined;
  /** How much may be looked through. */
  budget: { records: number; bytes: number };
}

/** SQLite runs on the server's one thread, so a step is kept to a few milliseconds, and others go between steps. */
const step = { firstRecords: 101, records: 500, bytes: 1024 * 1024, countedKeys: 20_000 };

type Operand<Value> = Value | Expression<Value>;

const justAfter = (key: Uint8Array) => Buffer.concat([key, Buffer.of(0)]);

function keysIn(db: Database, indexId: Operand<number>, from: Operand<Uint8Array>, to: Operand<Uint8Array>) {
  return db.selectFrom('recordKeys').where('indexId', '=', indexId).where('key', '>=', from).where('key', '<', to);
}

interface Step {
  indexId: number;
  setId: number;
  from: Uint8Array;
  to: Uint8Array;
  owner: string | null;
  size: number;
  withKeys: 0 | 1;
}

function stepQuery(direction: 'asc' | 'desc') {
  return compiledOnce((db, slot: Slot<Step>) =>
    keysIn(db, slot('indexId'), slot('from'), slot('to'))
      // A cross join is how SQLite is told which table leads.
      .crossJoin('records')
      .whereRef('records.moment', '=', 'recordKeys.moment')
      .where('setId', '=', unseen(slot('setId')))
      .where(sql<boolean>`(cast(${slot('owner')} as text) is null or owner = ${slot('owner')})`)
      .select(['records.moment', 'id', 'owner', 'updatedAt', 'data'])
      .select(sql<Uint8Array | null>`case when ${slot('withKeys')} = 1 then "key" end`.as('place'))
      .orderBy('key', direction)
      .limit(slot('size')),
  );
}

const [stepUp, stepDown] = [stepQuery('asc'), stepQuery('desc')];

export function tooWide(): Refusal {
  const { records, bytes } = limits.app.scan;
  return new Refusal(
    'too_large',
    `This query would look through more than ${count(records, 'record')} or ${megabytes(bytes)}: narrow it, or add an index on its filter and sort fields to backend.json.`,
  );
}

/**
 * Gives `visit` each matching record in the index's order, until it answers false, which it must by the `most`th.
 * False if the budget ran out first.
 */
export async function scan(
  source: Source,
  spans: Span[],
  most: number,
  visit: (stored: Stored) => boolean,
): Promise<boolean> {
  const { db, setId, plan, owner, budget } = source;
  const descending = plan.sorted?.descending === true;
  const readStep = descending ? stepDown : stepUp;
  // A record that changes between two steps can move ahead of the scan.
  const seen = new Set<number>();
  let size = Math.min(most, step.firstRecords);
  let bytes = 0;
  let largest = 1;
  for (const span of descending ? spans.toReversed() : spans) {
    let [from, to] = [bytesOf(span.from), bytesOf(span.to)];
    for (;;) {
      if (seen.size > 0) await setImmediate();
      // Keys are a third of a step's cost, and only say where the next begins, so one that must be the last has none.
      const withKeys = seen.size === 0 && size === most && plan.unsettled.length === 0 ? 0 : 1;
      const rows = await readStep(db, { indexId: plan.indexId, setId, from, to, owner: owner ?? null, size, withKeys });
      for (const row of rows) {
        if (seen.has(row.moment)) continue;
        seen.add(row.moment);
        bytes += row.data.length;
        largest = Math.max(largest, row.data.length);
        if (seen.size > budget.records || bytes > budget.bytes) return false;
        const stored = parseRow(row);
        if (plan.unsettled.every(({ test }) => test(stored)) && !visit(stored)) return true;
      }
      const place = rows[size - 1]?.place;
      if (!place) break;
      if (descending) to = place;
      else from = justAfter(place);
      size = Math.min(step.records, Math.ceil(step.bytes / largest));
    }
  }
  return true;
}

async function countSpan(source: Source, span: Span): Promise<number> {
  const to = bytesOf(span.to);
  for (let from = bytesOf(span.from), total = 0; ; total += step.countedKeys) {
    const keys = keysIn(source.db, source.plan.indexId, from, to);
    const next = await keys.select('key').orderBy('key').limit(1).offset(step.countedKeys).executeTakeFirst();
    if (!next) {
      const { rest } = await keys.select(({ fn }) => fn.countAll<number>().as('rest')).executeTakeFirstOrThrow();
      return total + rest;
    }
    from = next.key;
    await setImmediate();
  }
}

export async function countKeys(source: Source): Promise<number> {
  let total = 0;
  for (const span of source.plan.spans) total += await countSpan(source, span);
  return total;
}

export async function countMatches(source: Source): Promise<number> {
  if (source.plan.unsettled.length === 0) return countKeys(source);
  let total = 0;
  if (await scan(source, source.plan.spans, Number.POSITIVE_INFINITY, () => ++total > 0)) return total;
  throw tooWide();
}
