import type { IncomingMessage } from 'node:http';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { forgetExpired } from '../accounts/grants/expiry.ts';
import { addressOf } from '../core/caller-address.ts';
import { jsonResponse, type NodeEnv, readBody } from '../core/http.ts';
import { limits } from '../core/limits.ts';
import { Refusal, refusalStatus } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { asRefusal } from '../core/unexpected.ts';
import type { Services } from '../operations/operation.ts';
import { authorize } from './authorize.ts';
import { readClientRequest } from './client-request.ts';
import { answerRequest, describeRequest } from './consent.ts';
import { endpoints, resourceMetadata, serverMetadata } from './metadata.ts';
import { OAuthError } from './provider.ts';
import { createRegistration } from './register.ts';
import { exchange, revoke } from './token.ts';

const mostKilobytes = limits.oauth.requestBytes / 1024;
const tidyEveryMilliseconds = 60_000;

const json = (value: object, status?: number, headers?: Record<string, string>) =>
  jsonResponse(JSON.stringify(value), status, headers);

const queryOf = (http: Context) => new URL(http.req.url).searchParams;

function readSmallBody(incoming: IncomingMessage): Promise<Buffer> {
  return readBody(incoming, mostKilobytes * 1024).catch((refusal: Refusal) => {
    if (refusal.code !== 'too_large') throw refusal;
    throw new Refusal('too_large', `The request is over the limit of ${mostKilobytes} KB: send less.`);
  });
}

function oauthErrorResponse(cause: unknown): Response {
  if (cause instanceof OAuthError) {
    const challenge = cause.status === 401 ? { 'www-authenticate': 'Basic realm="Setherion"' } : undefined;
    return json({ error: cause.error, error_description: cause.message }, cause.status, challenge);
  }
  const { code, message, details } = asRefusal(cause);
  const status = refusalStatus[code];
  const error = status === 500 ? 'server_error' : status >= 429 ? 'temporarily_unavailable' : 'invalid_request';
  const retry = details.retryAfterSeconds ? { 'retry-after': String(details.retryAfterSeconds) } : undefined;
  return json({ error, error_description: message }, status, retry);
}

export function createOAuthRoutes(services: Services, settings: Settings): Hono<NodeEnv> {
  const { addresses, signIn, store } = services;
  const register = createRegistration(services, settings);
  let tidiedAt = 0;

  const readForm = async (incoming: IncomingMessage) =>
    readClientRequest(store.db, (await readSmallBody(incoming)).toString(), incoming.headers.authorization);

  const available: MiddlewareHandler = async (_http, next) => {
    if (signIn.unavailable) throw new Refusal('unavailable', signIn.unavailable);
    await next();
  };
  const tidy: MiddlewareHandler = async (_http, next) => {
    if (Date.now() - tidiedAt > tidyEveryMilliseconds) {
      tidiedAt = Date.now();
      await forgetExpired(store.db);
    }
    await next();
  };

  // These read no cookie, so a page on any origin may call them.
  const forClients = new Hono<NodeEnv>().onError(oauthErrorResponse);
  const anyOrigin = cors({ allowMethods: ['GET', 'POST'], exposeHeaders: ['retry-after'] });
  const documents = { 'protected-resource': resourceMetadata, 'authorization-server': serverMetadata };
  for (const [name, describe] of Object.entries(documents)) {
    for (const path of [`/.well-known/oauth-${name}`, `/.well-known/oauth-${name}/api/mcp`]) {
      forClients.use(path, anyOrigin, available).get(path, () => json(describe(addresses)));
    }
  }
  for (const path of [endpoints.register, endpoints.token, endpoints.revoke]) {
    forClients.use(path, anyOrigin, available, tidy);
  }
  forClients
    .post(endpoints.register, async ({ env: { incoming } }) =>
      json(await register(await readSmallBody(incoming), addressOf(incoming, settings)), 201),
    )
    .post(endpoints.token, async ({ env }) => json(await exchange(services, await readForm(env.incoming))))
    .post(endpoints.revoke, async ({ env }) => json(await revoke(services, await readForm(env.incoming))));

  return new Hono<NodeEnv>()
    .route('/', forClients)
    .get(endpoints.authorize, available, tidy, async (http) => {
      const location = await authorize(services, queryOf(http));
      return new Response(null, { status: 302, headers: { location, 'cache-control': 'no-store' } });
    })
    .get('/api/consent', available, async (http) =>
      json({ ok: true, ...(await describeRequest(services, http.env.incoming, queryOf(http))) }),
    )
    .post('/api/consent', available, async (http) =>
      json({ ok: true, ...(await answerRequest(services, http.env.incoming, queryOf(http))) }),
    );
}
