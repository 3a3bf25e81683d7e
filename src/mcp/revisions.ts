import type { IncomingHttpHeaders } from 'node:http';
import { productVersion } from '../core/package-root.ts';
import type { Settings } from '../core/settings.ts';
import { quote } from '../core/text.ts';
import { checkEnvelope, declaredVersion } from './envelope.ts';
import { errorCodes, type Message, RpcError, type RpcRequest } from './json-rpc.ts';

/** All that differs between revisions of the protocol, once a request is admitted. Results are JSON text. */
export interface Dialect {
  /** The result of any method but the two about tools. */
  answer(request: RpcRequest): string;
  listResult(json: string): string;
  callResult(json: string): string;
}

const documentedVersions = ['2025-06-18', '2025-03-26'];
const handshakeVersions = ['2025-11-25', ...documentedVersions];
const envelopeVersion = '2026-07-28';
const allVersions = [envelopeVersion, ...handshakeVersions];

const capabilities = { tools: {} };
const serverInfo = { name: 'setherion', title: 'Setherion', version: productVersion };
const instructions =
  'Setherion builds and hosts web apps. The usual way is create_project, then edit_project with a plain description, then publish_project, which gives the live address. To write the code yourself, read get_guide and use change_files. Every change is a version with a private preview, and nothing is live until it is published.';

function noSuchMethod(method: string, status: number): RpcError {
  const sentence = `There is no method ${quote(method)}: this server offers tools only, through tools/list and tools/call.`;
  return new RpcError(errorCodes.methodNotFound, sentence, status);
}

/** Until 2025-11-25, a client opens with `initialize`. `versions` has the newest first. */
function handshakeDialect(versions: string[]): Dialect {
  return {
    answer({ method, params }) {
      if (method === 'ping') return '{}';
      if (method !== 'initialize') throw noSuchMethod(method, 200);
      const protocolVersion = versions.find((version) => version === params.protocolVersion) ?? versions[0];
      return JSON.stringify({ protocolVersion, capabilities, serverInfo, instructions });
    },
    listResult: (json) => json,
    callResult: (json) => json,
  };
}

/** Adds fields to an object that is JSON already, and not empty. */
function adding(fields: object): (json: string) => string {
  const opening = JSON.stringify(fields).slice(0, -1);
  return (json) => `${opening},${json.slice(1)}`;
}

const complete = { resultType: 'complete', _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo } };
const cacheable = { ...complete, ttlMs: 300_000 };

/** From 2026-07-28, there is no handshake: each request and each result says what it is. */
const envelopeDialect: Dialect = {
  answer({ method }) {
    if (method !== 'server/discover') throw noSuchMethod(method, 404);
    const discovery = { supportedVersions: allVersions, capabilities, instructions };
    return JSON.stringify({ ...cacheable, cacheScope: 'public', ...discovery });
  },
  // The full list is private too: a shared cache would hand it to read-only callers.
  listResult: adding({ ...cacheable, cacheScope: 'private' }),
  callResult: adding(complete),
};

const documentedDialect = handshakeDialect(documentedVersions);
const newestHandshakeDialect = handshakeDialect(handshakeVersions);

const versionHeader = (headers: IncomingHttpHeaders) => headers['mcp-protocol-version'] as string | undefined;

function amongDocumented({ method }: Message, headers: IncomingHttpHeaders): Dialect {
  const header = versionHeader(headers);
  if (header === undefined || method === 'initialize' || documentedVersions.includes(header)) return documentedDialect;
  // Newer clients probe with server/discover, and fall back to initialize on these codes but not on -32022.
  throw new RpcError(
    method === 'server/discover' ? errorCodes.methodNotFound : errorCodes.invalidRequest,
    `MCP-Protocol-Version ${quote(header)} is not served here: call initialize, then send ${documentedVersions.join(' or ')}.`,
    400,
  );
}

function amongAll(message: Message, headers: IncomingHttpHeaders): Dialect {
  const header = versionHeader(headers);
  const declared = message.id === undefined ? undefined : declaredVersion(message);
  const opensHandshake = message.method === 'initialize' && declared === undefined;
  const staysWithHandshake =
    (header === undefined || handshakeVersions.includes(header)) && (declared === undefined || declared === header);
  if (opensHandshake || staysWithHandshake) return newestHandshakeDialect;

  // A header that the body contradicts is a mismatch, whichever versions the two name.
  if (header !== undefined && header !== envelopeVersion && (declared ?? header) === header) {
    throw new RpcError(
      errorCodes.unsupportedVersion,
      `Protocol version ${quote(header)} is not served here: use one of ${allVersions.join(', ')}.`,
      400,
      { supported: allVersions, requested: header },
    );
  }
  if (message.id !== undefined) checkEnvelope(message, headers);
  return envelopeDialect;
}

/** For each setting, the dialect that a message speaks. Refuses one that breaks its revision's rules. */
export const dialectChoosers = { documented: amongDocumented, all: amongAll } satisfies Record<
  Settings['mcpRevisions'],
  unknown
>;
