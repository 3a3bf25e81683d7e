import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { createRateLimit } from '../accounts/rate-limit.ts';
import { addressOf } from '../core/caller-address.ts';
import { jsonResponse, type NodeEnv, refusalResponse } from '../core/http.ts';
import { linksPath } from '../core/links.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { asRefusal } from '../core/unexpected.ts';
import { createAppHost } from '../hosting/apps.ts';
import { createTlsAsk } from '../hosting/domains/ask.ts';
import { createHostSorter, type LabelOfHost } from '../hosting/domains/hosts.ts';
import { createMcpEndpoint } from '../mcp/endpoint.ts';
import { createOAuthRoutes } from '../oauth/routes.ts';
import type { Services } from '../operations/operation.ts';
import { download } from '../rest/download.ts';
import { createReference } from '../rest/reference/serve.ts';
import { createRestRoutes } from '../rest/routes.ts';
import { createSessionRoutes } from '../rest/session.ts';
import type { Monitoring } from './monitoring.ts';
import { identified } from './requests.ts';
import { createStudioRoutes } from './studio.ts';

export type Handler = (request: Request, bindings: HttpBindings) => Response | Promise<Response>;

function errorResponse(error: unknown): Response {
  const refusal = asRefusal(error);
  return refusalResponse(
    refusal,
    refusal.code === 'unauthorized' ? { 'www-authenticate': 'Bearer realm="Setherion"' } : {},
  );
}

function platformRoutes(services: Services, settings: Settings, labelOfHost: LabelOfHost, monitoring: Monitoring) {
  const { url } = services.addresses;
  const rateLimit = createRateLimit(services.store.events, settings.rateLimit, 'This account');
  const mcp = createMcpEndpoint({ services, rateLimit, settings });
  const reference = createReference(services.addresses);
  const ask = createTlsAsk(services.store, labelOfHost);

  return new Hono<NodeEnv>({ strict: false })
    .get('/healthz', () => jsonResponse('{"ok":true}'))
    .route('/', monitoring.routes)
    .all('/api/mcp', (http) => mcp(http.req.raw, http.env.incoming))
    .all('/api/v1/docs', (http) => reference(http.req.raw))
    .route('/api/v1', createRestRoutes(services, rateLimit))
    .get(`${linksPath}/:token`, (http) => download(services, http.req.param('token')))
    .get('/api/tls/ask', (http) => ask(http.req.query('domain')))
    .route('/api/session', createSessionRoutes(services, settings))
    .route('/', createOAuthRoutes(services, settings))
    .route('/', createStudioRoutes(services.addresses))
    .notFound(() =>
      errorResponse(
        new Refusal('not_found', `There is nothing at this address: ${url}/api/v1/openapi.json lists the API.`),
      ),
    )
    .onError(errorResponse);
}

/** Sorts requests by host name, so that no app's address reaches the platform's routes, nor the other way round. */
export function createHandler(services: Services, settings: Settings, monitoring: Monitoring): Handler {
  const { addresses } = services;
  const labelOfHost = createHostSorter(services);
  const platform = platformRoutes(services, settings, labelOfHost, monitoring);
  const serveApp = createAppHost(services, addresses, { rateLimit: settings.rateLimit > 0 });

  return (request, bindings) => {
    const url = new URL(request.url);
    const hostname = url.hostname.replace(/\.$/, '');
    const { outgoing } = bindings;
    if (hostname === addresses.bareHostname) {
      return identified(outgoing, () => Response.redirect(addresses.url + url.pathname + url.search, 308));
    }
    const fail = (error: unknown) => identified(outgoing, () => errorResponse(error), true);
    const answer = (label: string | undefined) => {
      if (label === undefined) return identified(outgoing, () => platform.fetch(request, bindings));
      const serve = () => serveApp(label, url, request, addressOf(bindings.incoming, settings));
      // An id would add a sixth to the cost of serving a file, so that gets one only if it fails.
      return url.pathname.startsWith('/_api/')
        ? identified(outgoing, () => serve().catch(errorResponse), true)
        : serve().catch(fail);
    };
    const label = labelOfHost(hostname);
    return label instanceof Promise ? label.then(answer, fail) : answer(label);
  };
}
