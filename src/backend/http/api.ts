import { bearerIn, refusalResponse } from '../../core/http.ts';
import { Refusal } from '../../core/refusal.ts';
import { asRefusal } from '../../core/unexpected.ts';
import type { Events } from '../../store/events.ts';
import type { Space } from '../space.ts';
import { actorOf, findBearer } from '../users/tokens.ts';
import { createAuthRoutes } from './auth.ts';
import { apiHeaders, type Call, type Host, noBackend, signInEnded } from './call.ts';
import { dataRoutes } from './data.ts';
import { serveFile } from './files.ts';
import { createRates } from './rates.ts';
import { createStreamRoute } from './stream.ts';

type Route = Partial<Record<string, (call: Call, ...names: string[]) => Response | Promise<Response>>>;

/** With no space, the app has no backend. With no host, its rules never change and its origin is the request's. */
export type AppApi = (space: Space | undefined, request: Request, address: string, host?: Host) => Promise<Response>;

export const isApiPath = (pathname: string) => pathname === '/_api' || pathname.startsWith('/_api/');

/** Such as a wrong password or a slot that is taken, which a working app meets every day. */
export const isBackendRefusal = (pathname: string, status: number) =>
  isApiPath(pathname) && status >= 400 && status < 500;

const preflightHeaders = {
  ...apiHeaders,
  'access-control-allow-methods': 'GET, POST, PATCH, DELETE',
  // The wildcard does not cover Authorization.
  'access-control-allow-headers': 'Authorization, *',
  'access-control-max-age': '86400',
};

/** These work whatever token comes with them, since that is how one that has ended is replaced. */
const needNoToken = new Set(['auth/sign-up', 'auth/sign-in', 'auth/sign-out', 'auth/reset', 'files/*/*']);

/** The key of a path's route, in which `*` stands for each of the names. */
function readPath({ pathname }: URL): { key: string; names: string[] } {
  const [area, ...rest] = pathname.replace(/\/$/, '').split('/').slice(2);
  if (area === 'auth') return { key: [area, ...rest].join('/'), names: [] };
  return { key: `${area}${'/*'.repeat(rest.length)}`, names: rest };
}

function refuse(error: unknown, headers?: Record<string, string>): Response {
  const refusal = asRefusal(error);
  const challenge = refusal.code === 'unauthorized' ? { 'www-authenticate': 'Bearer' } : undefined;
  return refusalResponse(refusal, { ...apiHeaders, ...challenge, ...headers });
}

/** Everything under `/_api` on an app's address. */
export function createAppApi(events: Events, { rateLimit }: { rateLimit: boolean }): AppApi {
  const rates = createRates(events, rateLimit);
  const routes = new Map<string, Route>(
    Object.entries({
      ...createAuthRoutes(rates),
      ...dataRoutes,
      'files/*/*': { GET: serveFile },
      'live/*': { GET: createStreamRoute({ capEachCaller: rateLimit }) },
    }),
  );

  async function answer(space: Space, request: Request, from: string, host: Host): Promise<Response> {
    const url = new URL(request.url);
    const { key, names } = readPath(url);
    const route = routes.get(key);
    if (!route) {
      throw new Refusal('not_found', 'There is nothing at this address: use /_api/auth, /_api/data or /_api/live.');
    }
    const method = request.method === 'HEAD' && key !== 'live/*' ? 'GET' : request.method;
    const handle = route[method];
    if (!handle) {
      const allow = Object.keys(route).join(', ');
      return refuse(new Refusal('method_not_allowed', `This address does not take ${method}: use ${allow}.`), {
        allow,
      });
    }

    const token = bearerIn(request.headers.get('authorization'));
    const bearer = token ? await findBearer(space, token) : undefined;
    const address = `${space.projectId} ${space.stage} ${from}`;
    const call = { space, host, request, url, bearer, actor: actorOf(bearer), address, caller: bearer?.id ?? address };
    await rates.request(call, method !== 'GET');
    if (token && !bearer && !needNoToken.has(key)) throw signInEnded();
    return handle(call, ...names);
  }

  return async (space, request, address, host) => {
    // Even with no backend, so that a page on another origin can read why it is refused.
    if (request.method === 'OPTIONS') return new Response(null, { status: 204, headers: preflightHeaders });
    if (!space) return refuse(noBackend());
    const reached = host ?? { origin: new URL(request.url).origin, presentSpace: async () => space };
    return answer(space, request, address, reached).catch(refuse);
  };
}
