import { Hono } from 'hono';
import { bearerOf, jsonResponse, type NodeEnv } from '../core/http.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { sha256 } from '../core/tree.ts';
import type { Services } from '../operations/operation.ts';
import { createReadiness } from './readiness.ts';
import { logRequest } from './requests.ts';

export type Monitoring = Awaited<ReturnType<typeof createMonitoring>>;

/** The routes that probes and scrapers call, and whoever must hear of each request. */
export async function createMonitoring(services: Services, { log, metricsToken }: Settings) {
  const whyNotReady = createReadiness(services);
  const metrics = metricsToken ? (await import('./metrics.ts')).createMetrics(services.store, whyNotReady) : undefined;

  const routes = new Hono<NodeEnv>()
    .get('/readyz', async () => {
      const reason = await whyNotReady();
      if (reason) throw new Refusal('unavailable', reason, { retryAfterSeconds: 1 });
      return jsonResponse('{"ok":true}');
    })
    .get('/metrics', ({ env }) => {
      if (!metrics) throw new Refusal('not_found', 'Metrics are off: set SETHERION_METRICS_TOKEN to turn them on.');
      // Hashes are compared, so the time that it takes tells nothing of the token.
      if (sha256(bearerOf(env.incoming) ?? '') !== sha256(metricsToken ?? '')) {
        throw new Refusal('unauthorized', 'Metrics need their own token: send it as "Authorization: Bearer ...".');
      }
      return metrics.scrape();
    });

  return { routes, observers: [...(log === 'requests' ? [logRequest] : []), ...(metrics ? [metrics.observe] : [])] };
}
