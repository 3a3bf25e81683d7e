import type { IncomingMessage } from 'node:http';
import type { Caller } from '../accounts/caller.ts';
import { callerOfToken } from '../accounts/grants/tokens.ts';
import { callerOfKey } from '../accounts/keys.ts';
import type { RateLimit } from '../accounts/rate-limit.ts';
import { whySignInIsOff } from '../accounts/sign-in.ts';
import { bearerOf, jsonResponse, readBody } from '../core/http.ts';
import { parseJson } from '../core/json.ts';
import { outlineOfJson, whyTooIntricate } from '../core/json-size.ts';
import { type Refusal, refusalStatus } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { quote } from '../core/text.ts';
import { asRefusal } from '../core/unexpected.ts';
import type { Services } from '../operations/operation.ts';
import {
  errorCodes,
  errorMessage,
  type Id,
  isId,
  metaOf,
  RpcError,
  type RpcRequest,
  readMessage,
  resultBytes,
  resultMessage,
} from './json-rpc.ts';
import { progressStream } from './progress.ts';
import { type Dialect, dialectChoosers } from './revisions.ts';
import { findTool, listTools, toolResult } from './tools.ts';

interface McpOptions {
  services: Services;
  rateLimit: RateLimit;
  settings: Settings;
}

/** One request, and the headers that its answer has gathered on the way. */
interface Exchange {
  request: Request;
  incoming: IncomingMessage;
  headers: Record<string, string>;
  /** The limit that the message's JSON is past, so that only its outline was read. */
  overLimit?: Refusal;
}

const sendKey = 'as "Authorization: Bearer sth_..."';

/** Stateless Streamable HTTP. The order of the checks is part of the documented behaviour. */
export function createMcpEndpoint({ services, rateLimit, settings }: McpOptions) {
  const { url } = services.addresses;
  const origins = new Set([url, ...settings.allowedOrigins]);
  const chooseDialect = dialectChoosers[settings.mcpRevisions];
  const howToGetIn = whySignInIsOff(services.addresses)
    ? `This server takes API keys only: make one with "setherion key create", and send it ${sendKey}.`
    : `Sign in to Setherion to use this server, or send an API key from your account page ${sendKey}.`;

  function checkOrigin({ incoming, headers }: Exchange): void {
    const { origin } = incoming.headers;
    if (origin === undefined) return;
    if (!origins.has(origin)) {
      const sentence = `Pages from ${quote(origin)} may not call this server: use ${url}, or add the origin to SETHERION_ALLOWED_ORIGINS.`;
      throw new RpcError(errorCodes.transport, sentence, 403);
    }
    headers['access-control-allow-origin'] = origin;
    headers['access-control-expose-headers'] = 'WWW-Authenticate';
    headers.vary = 'Origin';
  }

  async function authenticate({ incoming, headers }: Exchange): Promise<Caller> {
    const { db } = services.store;
    const bearer = bearerOf(incoming);
    const caller = (await callerOfKey(db, bearer)) ?? (await callerOfToken(db, bearer));
    if (caller) return caller;
    headers['www-authenticate'] =
      `Bearer realm="Setherion", resource_metadata="${url}/.well-known/oauth-protected-resource/api/mcp"`;
    throw new RpcError(errorCodes.unauthorized, howToGetIn, 401);
  }

  async function callTool(message: RpcRequest, dialect: Dialect, caller: Caller, exchange: Exchange) {
    const { id, params } = message;
    const { request, incoming, headers } = exchange;
    const tool = findTool(params.name);
    const streams = params.name === 'edit_project' && /text\/event-stream/i.test(incoming.headers.accept ?? '');
    const answer = toolResult(async () => {
      await rateLimit(caller.userId);
      if (exchange.overLimit) throw exchange.overLimit;
      const free = streams ? services.countStream(caller.userId) : undefined;
      return tool
        .call(params.arguments ?? {}, { ...services, caller, door: 'mcp', signal: () => request.signal })
        .finally(free);
    }).then((result) => resultMessage(id, dialect.callResult(result)));

    if (!streams) return jsonResponse(await answer, 200, headers);
    const token = metaOf(message).progressToken;
    return progressStream(answer, isId(token) ? token : undefined, headers);
  }

  return async (request: Request, incoming: IncomingMessage): Promise<Response> => {
    const exchange: Exchange = { request, incoming, headers: {} };
    let id: Id | null = null;
    try {
      checkOrigin(exchange);
      if (isPreflight(incoming)) return preflight(exchange);
      checkMethod(exchange);
      const caller = await authenticate(exchange);
      const message = readMessage(await readJson(exchange));
      id = message.id ?? null;
      const dialect = chooseDialect(message, incoming.headers);
      if (message.id === undefined) return new Response(null, { status: 202, headers: exchange.headers });
      if (message.method === 'tools/call') return await callTool(message, dialect, caller, exchange);
      if (exchange.overLimit) throw exchange.overLimit;
      const answer =
        message.method === 'tools/list'
          ? resultBytes(message.id, listTools(caller, dialect))
          : resultMessage(message.id, dialect.answer(message));
      return jsonResponse(answer, 200, exchange.headers);
    } catch (thrown) {
      const error = thrown instanceof RpcError ? thrown : asRpcError(thrown, exchange);
      return jsonResponse(errorMessage(id, error), error.status, exchange.headers);
    }
  };
}

function isPreflight({ method, headers }: IncomingMessage): boolean {
  return method === 'OPTIONS' && headers.origin !== undefined && 'access-control-request-method' in headers;
}

function preflight({ incoming, headers }: Exchange): Response {
  headers['access-control-allow-methods'] = 'POST';
  headers['access-control-allow-headers'] =
    incoming.headers['access-control-request-headers'] ?? 'Authorization, Content-Type, MCP-Protocol-Version';
  headers['access-control-max-age'] = '7200';
  return new Response(null, { status: 204, headers });
}

function checkMethod({ incoming, headers }: Exchange): void {
  if (incoming.method === 'POST') return;
  headers.allow = 'POST';
  throw new RpcError(
    errorCodes.transport,
    'This server has no sessions or streams to open: send each message by POST.',
    405,
  );
}

async function readJson(exchange: Exchange): Promise<unknown> {
  let body: Uint8Array = await readBody(exchange.incoming);
  exchange.overLimit = whyTooIntricate(body);
  // The id and the tool's name are enough to tell the model, which never sees an error of the protocol.
  if (exchange.overLimit) body = outlineOfJson(body, 2);
  try {
    return parseJson(body);
  } catch (error) {
    throw new RpcError(errorCodes.parse, asRefusal(error).message, 400);
  }
}

function asRpcError(thrown: unknown, { headers }: Exchange): RpcError {
  const { code, message, details } = asRefusal(thrown);
  if (details.retryAfterSeconds) headers['retry-after'] = String(details.retryAfterSeconds);
  const status = refusalStatus[code];
  return new RpcError(status < 500 ? errorCodes.invalidRequest : errorCodes.internal, message, status);
}
