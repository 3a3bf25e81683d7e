import type { Condition, Span } from './filter.ts';
import type { StoredIndex } from './indexes.ts';
import { beyond, type Key } from './keys.ts';
import type { Order, Place } from './order.ts';

/** The parts of one index that hold all of a query's records. */
export interface Plan {
  indexId: number;
  /** In order. */
  spans: Span[];
  /** The conditions that records in these spans may still fail. */
  unsettled: Condition[];
  /** Present if the index has the records in the query's order. */
  sorted?: { descending: boolean; keyAt(place: Place): Key };
  score: number;
}

function intersect(first: Span[], second: Span[]): Span[] {
  return first
    .flatMap((a) =>
      second.map((b) => ({
        from: a.from > b.from ? a.from : b.from,
        to: a.to < b.to ? a.to : b.to,
        single: a.single === true || b.single === true,
      })),
    )
    .filter(({ from, to }) => from < to);
}

function planWith(
  { id, columns }: StoredIndex,
  allowed: Map<string, Span[]>,
  conditions: Condition[],
  order: Order,
): Plan {
  const isPinned = (name: string) => allowed.get(name)?.length === 1 && allowed.get(name)?.[0]?.single === true;
  const pinnedKey = (name: string) => allowed.get(name)?.[0]?.from ?? '';
  const names = columns.map(({ name }) => name);
  const pinned = names.findIndex((name, at) => !isPinned(name) || at === names.length - 1);
  const prefix = names.slice(0, pinned).map(pinnedKey).join('');
  const ranges = allowed.get(names[pinned] as string);
  const settled = names.slice(0, pinned + 1);

  const rest = names.slice(pinned);
  const wanted = order.filter(({ name }) => !isPinned(name));
  const descending = wanted[0]?.descending === true;
  const inOrder =
    wanted.length === rest.length &&
    wanted.every((column, at) => column.name === rest[at] && column.descending === descending);
  const keyAt = (place: Place) => prefix + place.filter((_, at) => !isPinned(order[at]?.name as string)).join('');

  // A few chosen values narrow a search about as well as one does, and a range may leave nearly everything.
  const narrowing = ranges ? (ranges.every(({ single }) => single) ? 3 : 1) : 0;
  return {
    indexId: id,
    spans: (ranges ?? [{ from: '', to: beyond }]).map(({ from, to }) => ({ from: prefix + from, to: prefix + to })),
    unsettled: conditions.filter(({ name }) => name === undefined || !settled.includes(name)),
    ...(inOrder && { sorted: { descending, keyAt } }),
    score: 4 * pinned + narrowing + (inOrder ? 2 : 0),
  };
}

export function choosePlan(indexes: StoredIndex[], conditions: Condition[], order: Order): Plan {
  const allowed = new Map<string, Span[]>();
  for (const { name, spans } of conditions) {
    if (name === undefined || !spans) continue;
    const earlier = allowed.get(name);
    allowed.set(name, earlier ? intersect(earlier, spans) : spans);
  }
  return indexes
    .map((index) => planWith(index, allowed, conditions, order))
    .reduce((best, plan) => (plan.score > best.score ? plan : best));
}

/** The plan's spans, less what a page that ended at `place` has covered. */
export function spansAfter({ spans, sorted }: Plan, place: Place | undefined): Span[] {
  if (!sorted || !place) return spans;
  const key = sorted.keyAt(place);
  return intersect(spans, [sorted.descending ? { from: '', to: key } : { from: `${key}\0`, to: beyond }]);
}
