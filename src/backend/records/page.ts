import { limits } from '../../core/limits.ts';
import { comparePlaces, cursorOf, type Order, type Place, placeOf } from './order.ts';
import { type Plan, spansAfter } from './plan.ts';
import { countKeys, type Source, scan, tooWide } from './scan.ts';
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

/** Undefined if the budget ran out. */
async function collect(source: Source, window: Window): Promise<Stored[] | undefined> {
  const { plan } = source;
  if (!plan.sorted) {
    const sorter = createSorter(window);
    return (await scan(source, plan.spans, Number.POSITIVE_INFINITY, sorter.add)) ? sorter.sorted() : undefined;
  }
  const found: Stored[] = [];
  let toSkip = window.offset;
  let bytes = 0;
  const finished = await scan(source, spansAfter(plan, window.after), window.offset + window.limit + 1, (stored) => {
    if (toSkip-- > 0) return true;
    const isOneMore = found.length === window.limit || bytes > limits.app.page.bytes;
    found.push(stored);
    bytes += stored.data.length;
    return !isOneMore;
  });
  return finished ? found : undefined;
}

const glance = { records: 600, bytes: limits.app.page.bytes };

/**
 * The page's records, and one more if there is one. When one index narrows the search and another has the order,
 * only the data can tell which is quicker: common matches fill a page at a glance, and rare ones are soon sorted.
 */
export async function findCandidates(source: Source, sorted: Plan | undefined, window: Window): Promise<Stored[]> {
  let { plan } = source;
  if (sorted && sorted !== plan) {
    const atGlance = await collect({ ...source, plan: sorted, budget: glance }, window);
    if (atGlance) return atGlance;
    if ((await countKeys(source)) > limits.app.scan.records) plan = sorted;
  }
  const found = await collect({ ...source, plan }, window);
  if (!found) throw tooWide();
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
