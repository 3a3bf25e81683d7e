import type { IncomingMessage } from 'node:http';
import type { Caller } from '../accounts/caller.ts';
import { callerOfKey } from '../accounts/keys.ts';
import type { RateLimit } from '../accounts/rate-limit.ts';
import { bearerOf, isObject, jsonResponse, parseJson, readBody } from '../core/http.ts';
import { refusalStatus } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { quote } from '../core/text.ts';
import { asRefusal } from '../core/unexpected.ts';
import type { Services } from '../operations/operation.ts';
import { checkProtocolVersion, initializeResult } from './handshake.ts';
import {
  errorCodes,
  errorMessage,
  type Id,
  isId,
  RpcError,
  type RpcRequest,
  readMessage,
  resultMessage,
} from './json-rpc.ts';
import { progressStream } from './progress.ts';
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
}

/** Stateless Streamable HTTP. The order of the checks is part of the documented behaviour. */
export function createMcpEndpoint({ services, rateLimit, settings }: McpOptions) {
  const { url } = services.addresses;
  const origins = new Set([url, ...settings.allowedOrigins]);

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
    const caller = await callerOfKey(services.store.db, bearerOf(incoming));
    if (caller) return caller;
    headers['www-authenticate'] =
      `Bearer realm="Setherion", resource_metadata="${url}/.well-known/oauth-protected-resource/api/mcp"`;
    throw new RpcError(
      errorCodes.unauthorized,
      'Sign in to Setherion, or send an API key as "Authorization: Bearer sth_...": this request has no valid credential.',
      401,
    );
  }

  async function callTool({ id, params }: RpcRequest, caller: Caller, { request, incoming, headers }: Exchange) {
    const tool = findTool(params.name);
    const answer = toolResult(async () => {
      await rateLimit(caller.userId);
      return tool.call(params.arguments ?? {}, { ...services, caller, door: 'mcp', signal: () => request.signal });
    }).then((result) => resultMessage(id, result));

    if (params.name !== 'edit_project' || !/text\/event-stream/i.test(incoming.headers.accept ?? '')) {
      return jsonResponse(await answer, 200, headers);
    }
    const token = isObject(params._meta) ? params._meta.progressToken : undefined;
    return progressStream(answer, isId(token) ? token : undefined, headers);
  }

  function dispatch(message: RpcRequest, caller: Caller, exchange: Exchange): Response | Promise<Response> {
    const reply = (result: string) => jsonResponse(resultMessage(message.id, result), 200, exchange.headers);
    switch (message.method) {
      case 'initialize':
        return reply(initializeResult(message.params.protocolVersion));
      case 'ping':
        return reply('{}');
      case 'tools/list':
        return reply(listTools());
      case 'tools/call':
        return callTool(message, caller, exchange);
      default:
        throw new RpcError(
          errorCodes.methodNotFound,
          `There is no method ${quote(message.method)}: this server offers tools only, through tools/list and tools/call.`,
        );
    }
  }

  return async (request: Request, incoming: IncomingMessage): Promise<Response> => {
    const exchange: Exchange = { request, incoming, headers: {} };
    let id: Id | null = null;
    try {
      checkOrigin(exchange);
      if (isPreflight(incoming)) return preflight(exchange);
      checkMethod(exchange);
      const caller = await authenticate(exchange);
      const message = readMessage(await readJson(incoming));
      id = message.id ?? null;
      checkProtocolVersion(incoming.headers['mcp-protocol-version'] as string | undefined, message.method);
      if (message.id === undefined) return new Response(null, { status: 202, headers: exchange.headers });
      return await dispatch(message, caller, exchange);
    } catch (thrown) {
      const error = thrown instanceof RpcError ? thrown : asRpcError(thrown);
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

async function readJson(incoming: IncomingMessage): Promise<unknown> {
  const body = await readBody(incoming);
  try {
    return parseJson(body);
  } catch (error) {
    throw new RpcError(errorCodes.parse, asRefusal(error).message, 400);
  }
}

function asRpcError(thrown: unknown): RpcError {
  const { code, message } = asRefusal(thrown);
  const status = refusalStatus[code];
  return new RpcError(status < 500 ? errorCodes.invalidRequest : errorCodes.internal, message, status);
}
