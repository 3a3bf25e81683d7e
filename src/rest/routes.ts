import { finished } from 'node:stream';
import { Hono, type Context as HonoContext } from 'hono';
import type { Caller } from '../accounts/caller.ts';
import { accessTokenPrefix } from '../accounts/grants/tokens.ts';
import { callerOfKey } from '../accounts/keys.ts';
import type { RateLimit } from '../accounts/rate-limit.ts';
import { callerOfSession } from '../accounts/sessions.ts';
import { bearerOf, jsonResponse, type NodeEnv, readBody, refusalResponse } from '../core/http.ts';
import { isObject, parseJson } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { operations } from '../operations/catalogue.ts';
import type { Operation, Services } from '../operations/operation.ts';
import { describeUpload, uploadPicture } from '../transfer/picture-upload.ts';
import type { Follower } from './event-stream.ts';
import { openApiDocument, takesBody } from './openapi.ts';
import { projectEvents } from './project-events.ts';
import { runEvents } from './run-events.ts';

/** Every operation at its route, relative to `/api/v1`. */
export function createRestRoutes(services: Services, rateLimit: RateLimit): Hono<NodeEnv> {
  const routes = new Hono<NodeEnv>();
  let document: string | undefined;
  routes.get('/openapi.json', () => {
    document ??= JSON.stringify(openApiDocument(services.addresses));
    return jsonResponse(document);
  });
  routes.all('/openapi.json', () => wrongMethod('GET'));

  async function authenticate(http: HonoContext<NodeEnv>): Promise<Caller> {
    const { incoming } = http.env;
    const bearer = bearerOf(incoming);
    const caller = await (bearer ? callerOfKey(services.store.db, bearer) : callerOfSession(services, incoming));
    if (caller) return caller;
    if (bearer?.startsWith(accessTokenPrefix)) {
      throw new Refusal(
        'unauthorized',
        'An OAuth token works on /api/mcp only: use an API key here, as "Authorization: Bearer sth_...".',
      );
    }
    throw new Refusal('unauthorized', 'This needs a valid API key: send one as "Authorization: Bearer sth_...".');
  }

  async function answer(operation: Operation, http: HonoContext<NodeEnv>): Promise<Response> {
    const caller = await authenticate(http);
    await rateLimit(caller.userId);
    const result = await operation.endpoint.call(await argumentsOf(operation, http), {
      ...services,
      caller,
      door: 'rest',
      signal: () => http.req.raw.signal,
      idempotencyKey: idempotencyKeyOf(http),
      upload: http.env.incoming,
    });
    return jsonResponse(JSON.stringify(result), operation.answersWithRun && result.status === 'running' ? 202 : 200);
  }

  async function follow(
    http: HonoContext<NodeEnv>,
    open: (follower: Follower) => Promise<Response>,
  ): Promise<Response> {
    if (!['GET', 'HEAD'].includes(http.req.method)) return wrongMethod('GET');
    const caller = await authenticate(http);
    await rateLimit(caller.userId);
    finished(http.env.outgoing, services.countStream(caller.userId));
    return open({ caller, request: http.req.raw, authenticate: () => authenticate(http) });
  }

  routes.all('/events', (http) => follow(http, (follower) => projectEvents(services.store, follower)));
  routes.all('/projects/:project_id/events', (http) =>
    follow(http, (follower) => projectEvents(services.store, follower, http.req.param('project_id'))),
  );
  routes.all('/projects/:project_id/edits/:run_id/events', (http) =>
    follow(http, (follower) => runEvents(services, follower, http.req.param())),
  );

  routes.all('/upload', async ({ req: { method }, env: { incoming } }) => {
    if (!['GET', 'HEAD', 'POST'].includes(method)) return wrongMethod('GET, POST');
    const target = services.links.openUpload(bearerOf(incoming) ?? '');
    await rateLimit(target.project.userId);
    const result = await (method === 'POST'
      ? uploadPicture(services, target, incoming)
      : describeUpload(services, target));
    return jsonResponse(JSON.stringify({ ok: true, ...result }));
  });

  for (const [path, sharing] of Map.groupBy(operations, ({ path }) => path.replace(/\{(\w+)\}/g, ':$1'))) {
    const allow = sharing.map(({ method }) => method).join(', ');
    routes.all(path, (http) => {
      const operation = sharing.find(({ method }) => method === http.req.method.replace('HEAD', 'GET'));
      return operation ? answer(operation, http) : wrongMethod(allow);
    });
  }
  return routes;
}

function wrongMethod(allow: string): Response {
  return refusalResponse(new Refusal('method_not_allowed', `This address takes ${allow}: use that.`), { allow });
}

/** The query, the body and the path, as one set of arguments. */
async function argumentsOf(operation: Operation, http: HonoContext<NodeEnv>): Promise<unknown> {
  const bytes = takesBody(operation) ? await readBody(http.env.incoming) : undefined;
  const body = bytes?.length ? parseJson(bytes) : {};
  if (!isObject(body)) {
    throw new Refusal('invalid_input', 'The request body is not a JSON object: send the arguments by name.');
  }
  const given = [...new URL(http.req.url).searchParams, ...Object.entries(body), ...Object.entries(http.req.param())];
  const args = new Map<string, unknown>();
  for (const [name, value] of given) {
    if (value === null) continue;
    if (args.has(name) && args.get(name) !== value) {
      throw new Refusal(
        'invalid_input',
        `The argument ${quote(name)} is given twice, with different values: keep one.`,
      );
    }
    args.set(name, value);
  }
  return Object.fromEntries(args);
}

function idempotencyKeyOf(http: HonoContext<NodeEnv>): string | undefined {
  const key = http.req.header('idempotency-key');
  if (key && key.length > 255)
    throw new Refusal('invalid_input', 'The Idempotency-Key is over 255 characters: shorten it.');
  return key || undefined;
}
