import { limits } from '../../core/limits.ts';
import { comparePlaces, cursorOf, type Order, type Place, placeOf } from './order.ts';
import { spansAfter } from './plan.ts';
import { type Source, scan } from './scan.ts';
import type { Stored } from './stored.ts';

export interface Window {
  order: Order;
  after: Place | undefined;
  offset: number;
  limit: number;
}

/** Takes records in any order, and keeps only as many as the page can need. */
export function createSorter({ order, after, offset, limit }: Window) {
  const needed = offset + limit + 1;
  let kept: { stored: Stored; place: Place }[] = [];
  const trim = () => {
    kept = kept.sort((a, b) => comparePlaces(order, a.place, b.place)).slice(0, needed);
    return kept;
  };
  return {
    add(stored: Stored): true {
      const place = placeOf(order, stored);
      if (!after || comparePlaces(order, place, after) > 0) kept.push({ stored, place });
      if (kept.length > 2 * needed) trim();
      return true;
    },
    sorted: () =>
      trim()
        .slice(offset)
        .map(({ stored }) => stored),
  };
}

/** The page's records, and one more if there is one. */
export async function findCandidates(source: Source, window: Window): Promise<Stored[]> {
  const { plan } = source;
  if (!plan.sorted) {
    const sorter = createSorter(window);
    await scan(source, plan.spans, Number.POSITIVE_INFINITY, sorter.add);
    return sorter.sorted();
  }
  const found: Stored[] = [];
  let toSkip = window.offset;
  let bytes = 0;
  await scan(source, spansAfter(plan, window.after), window.offset + window.limit + 1, (stored) => {
    if (toSkip-- > 0) return true;
    const isOneMore = found.length === window.limit || bytes > limits.app.page.bytes;
    found.push(stored);
    bytes += stored.data.length;
    return !isOneMore;
  });
  return found;
}

/** A page of large records ends early. */
export function pageOf(candidates: Stored[], { order, limit }: Window): { page: Stored[]; nextCursor: string | null } {
  const page: Stored[] = [];
  let bytes = 0;
  for (const stored of candidates) {
    if (page.length === limit || bytes > limits.app.page.bytes) {
      return { page, nextCursor: cursorOf(order, page.at(-1) as Stored) };
    }
    page.push(stored);
    bytes += stored.data.length;
  }
  return { page, nextCursor: null };
}
