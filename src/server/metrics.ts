import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { productVersion } from '../core/package-root.ts';
import type { Store } from '../store/store.ts';
import type { Readiness } from './readiness.ts';
import type { Observer } from './requests.ts';

/** Every label's values come from our own code, so no caller can add a series. */
export function createMetrics({ db }: Store, whyNotReady: Readiness) {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `setherion_${name}`, help, registers: [registry] });
  collectDefaultMetrics({ register: registry });
  new Gauge({ ...named('info', 'The release.'), labelNames: ['version'] }).set({ version: productVersion }, 1);

  const requests = new Histogram({
    ...named('request_duration_seconds', 'Requests, by the time to the end of their answer.'),
    labelNames: ['area', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300],
  });
  const operations = new Counter({
    ...named('operations_total', 'Calls of operations.'),
    labelNames: ['operation', 'area', 'outcome'],
  });
  const ready = new Gauge(named('ready', 'Whether this node is ready.'));
  const edits = new Gauge(named('edits_unfinished', 'Edits that are waiting or running, on all nodes.'));
  const oldestEdit = new Gauge(named('oldest_edit_seconds', 'The age of the oldest unfinished edit.'));

  async function measureEdits(): Promise<void> {
    const { count, since } = await db
      .selectFrom('runs')
      .select(({ fn }) => [fn.countAll<number>().as('count'), fn.min<number | null>('startedAt').as('since')])
      .where('status', '=', 'running')
      .executeTakeFirstOrThrow();
    edits.set(count);
    oldestEdit.set(since === null ? 0 : (Date.now() - since) / 1000);
  }

  const observe: Observer = ({ area, status, milliseconds, operation, outcome }) => {
    requests.observe({ area, status }, milliseconds / 1000);
    if (operation) operations.inc({ operation, area, outcome: outcome ?? 'left' });
  };

  async function scrape(): Promise<Response> {
    const isReady = (await whyNotReady()) === undefined;
    ready.set(Number(isReady));
    if (isReady) await measureEdits();
    const headers = { 'content-type': registry.contentType, 'cache-control': 'no-store' };
    return new Response(await registry.metrics(), { headers });
  }

  return { observe, scrape };
}
