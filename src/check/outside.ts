import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page, Request } from 'playwright-core';
import type { Gate } from './gate.ts';

const dataTypes = ['fetch', 'xhr', 'eventsource'];
const untilIdle = 'new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 }))';

/** In milliseconds. A synchronous request keeps its page from ever being idle, so a hold has an end. */
const hold = { quiet: 100, forOwnFiles: 500, most: 3000 };

/** Follows what a page asks of other sites, all of which the gate refuses. */
export async function watchOutside(page: Page, session: CDPSession, gate: Gate) {
  /** The addresses of scripts, and a host for the rest. `data` is set only once such a request fails. */
  const missed: { scripts: string[]; data?: string; anything?: string; leftFor?: string } = { scripts: [] };
  const pending = new Set<Request>();
  let lastFailureAt = 0;

  const isOutside = (url: string) => /^(http|ws)s?:/.test(url) && !url.startsWith(`${gate.origin}/`);
  function missData(url: string): void {
    missed.data ??= new URL(url).host;
    lastFailureAt = performance.now();
  }

  async function drawn(): Promise<void> {
    const until = performance.now() + hold.forOwnFiles;
    do await page.evaluate(untilIdle);
    while (performance.now() < Math.min(until, gate.busyAt() + hold.quiet));
  }

  page.on('websocket', (socket) => {
    missed.anything ??= new URL(socket.url()).host;
    socket.on('socketerror', () => missData(socket.url()));
  });
  page.on('request', (request) => {
    const url = request.url();
    if (!isOutside(url)) return;
    missed.anything ??= new URL(url).host;
    if (request.resourceType() === 'script') missed.scripts.push(url);
    if (dataTypes.includes(request.resourceType())) pending.add(request);
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) missed.leftFor = url;
  });
  page.on('requestfailed', (request) => {
    if (pending.delete(request) && !request.failure()?.errorText.includes('ABORTED')) missData(request.url());
  });
  // The gate refuses faster than any site answers. Held until the page has drawn, a request cannot excuse a first render.
  session.on('Fetch.requestPaused', async ({ requestId, request: { url } }) => {
    if (isOutside(url)) {
      await Promise.race([drawn().catch(() => {}), sleep(hold.most, undefined, { ref: false })]);
      missData(url);
    }
    await session.send('Fetch.continueRequest', { requestId }).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Fetch' }, { resourceType: 'XHR' }] });

  return {
    missed,
    /** When the page last waited for data, its own or another site's. */
    busyAt: () => (pending.size > 0 ? performance.now() : Math.max(lastFailureAt, gate.busyAt())),
  };
}
