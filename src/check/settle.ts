import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { type PageState, readState } from './in-page.ts';

export const hangSeconds = 6;

/** In milliseconds. */
const patience = { poll: 40, quiet: 120, forTimers: 2000, forSplash: 3500, forContent: 4000, forLoading: 15_000 };

/** A starved machine gets a number of looks at the page, as well as time. */
const leastLooksAtBlank = 25;

export class Hang extends Error {}

/** Rejects with `Hang` if the page is too busy to let `work` finish. */
export function unlessHung<T>(work: Promise<T>): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Hang()), hangSeconds * 1000);
  return Promise.race([work, promise]).finally(() => clearTimeout(timer));
}

/** Waits until the page has come to rest, or has had its time to show something. Undefined if it never loaded. */
export async function settle(
  page: Page,
  busyAt: () => number,
  hasFailed: () => boolean,
): Promise<PageState | undefined> {
  const startedAt = performance.now();
  let loadedAt: number | undefined;
  let activeAt = startedAt;
  let looks = 0;

  for (;;) {
    const state = await unlessHung(
      page.evaluate<PageState | undefined>(readState).catch((error: Error) => {
        if (/context was destroyed|navigat/i.test(error.message)) return undefined;
        throw error;
      }),
    );
    const now = performance.now();
    if (state?.loaded) {
      loadedAt ??= now;
      const waited = now - loadedAt;
      const failed = hasFailed() || state.errorScreen !== undefined;
      const expectsMore =
        (state.waiting && waited < patience.forTimers) || (state.splash && waited < patience.forSplash);
      if (!failed && (!state.shown || expectsMore)) activeAt = now;
      if (now - Math.max(activeAt, loadedAt, busyAt()) >= patience.quiet) return state;
      const isFetching = now - busyAt() < patience.quiet;
      const hadItsChance = state.shown || (++looks > leastLooksAtBlank && !isFetching);
      if (waited > patience.forContent && hadItsChance) return state;
    } else loadedAt = undefined;
    if (now - startedAt > patience.forLoading) return state?.loaded ? state : undefined;
    await sleep(patience.poll);
  }
}
