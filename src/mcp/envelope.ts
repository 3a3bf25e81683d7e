import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '../core/json.ts';
import { quote } from '../core/text.ts';
import { errorCodes, metaOf, RpcError, type RpcRequest } from './json-rpc.ts';

const versionKey = 'io.modelcontextprotocol/protocolVersion';
const capabilitiesKey = 'io.modelcontextprotocol/clientCapabilities';

export const declaredVersion = (request: RpcRequest) => metaOf(request)[versionKey];

/** What 2026-07-28 asks of every request: its `_meta`, and headers that repeat the body for proxies to route by. */
export function checkEnvelope(request: RpcRequest, headers: IncomingHttpHeaders): void {
  const version = declaredVersion(request);
  if (typeof version !== 'string') throw missingMeta(versionKey, 'the version as text');
  if (!isObject(metaOf(request)[capabilitiesKey])) throw missingMeta(capabilitiesKey, 'an object, which may be empty');

  checkHeader('MCP-Protocol-Version', headers['mcp-protocol-version'], version);
  checkHeader('Mcp-Method', headers['mcp-method'], request.method);
  const { name } = request.params;
  if (request.method === 'tools/call' && typeof name === 'string') {
    checkHeader('Mcp-Name', decoded(headers['mcp-name']), name);
  }
}

function missingMeta(key: string, what: string): RpcError {
  return new RpcError(errorCodes.invalidParams, `params._meta has no valid "${key}": set it to ${what}.`, 400);
}

function checkHeader(name: string, sent: unknown, inBody: string): void {
  if (sent === inBody) return;
  const cause = typeof sent === 'string' ? `is ${quote(sent)}` : 'is missing';
  const sentence = `The ${name} header ${cause}: send ${quote(inBody)}, as in the body.`;
  throw new RpcError(errorCodes.headerMismatch, sentence, 400);
}

/** Node reads past faults in Base64 that a proxy would not, so only the exact encoding is decoded. */
function decoded(header: unknown): unknown {
  const base64 = /^=\?base64\?(.*)\?=$/.exec(String(header))?.[1];
  if (base64 === undefined) return header;
  const bytes = Buffer.from(base64, 'base64');
  return bytes.toString('base64') === base64 ? bytes.toString() : header;
}
