import type { Condition, Span } from './filter.ts';
import type { StoredIndex } from './indexes.ts';
import { beyond, type Key, leastValue } from './keys.ts';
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

const inOrder = (a: Key, b: Key): [Key, Key] => (a < b ? [a, b] : [b, a]);

function intersect(first: Span[], second: Span[]): Span[] {
  return first
    .flatMap((a) =>
      second.map((b) => ({
        from: inOrder(a.from, b.from)[1],
        to: inOrder(a.to, b.to)[0],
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
  const isSorted =
    wanted.length === rest.length &&
    wanted.every((column, at) => column.name === rest[at] && column.descending === descending);
  const keyAt = (place: Place) => prefix + place.filter((_, at) => !isPinned(order[at]?.name as string)).join('');

  // Chosen values and closed ranges narrow a search well, while an open range may leave nearly everything.
  const narrowing = ranges ? (ranges.every(({ from, to }) => from > leastValue && to < beyond) ? 4 : 2) : 0;
  return {
    indexId: id,
    spans: (ranges ?? [{ from: '', to: beyond }]).map(({ from, to }) => ({ from: prefix + from, to: prefix + to })),
    unsettled: conditions.filter(({ name }) => name === undefined || !settled.includes(name)),
    ...(isSorted && { sorted: { descending, keyAt } }),
    score: 6 * pinned + narrowing + (isSorted ? 1 : 0),
  };
}

/** The plan that leaves the fewest records to look at, and the best that needs no sorting. They may be one. */
export function choosePlans(
  indexes: StoredIndex[],
  conditions: Condition[],
  order: Order,
): { narrowest: Plan; sorted: Plan | undefined } {
  const allowed = new Map<string, Span[]>();
  for (const { name, spans } of conditions) {
    if (name === undefined || !spans) continue;
    const earlier = allowed.get(name);
    allowed.set(name, earlier ? intersect(earlier, spans) : spans);
  }
  const plans = indexes.map((index) => planWith(index, allowed, conditions, order)).sort((a, b) => b.score - a.score);
  return { narrowest: plans[0] as Plan, sorted: plans.find((plan) => plan.sorted) };
}

/** The plan's spans, less what a page that ended at `place` has covered. */
export function spansAfter({ spans, sorted }: Plan, place: Place | undefined): Span[] {
  if (!sorted || !place) return spans;
  const key = sorted.keyAt(place);
  return intersect(spans, [sorted.descending ? { from: '', to: key } : { from: `${key}\0`, to: beyond }]);
}
