import { isObject } from '../core/json.ts';

export type Id = string | number;

export interface RpcRequest {
  id: Id;
  method: string;
  params: Record<string, unknown>;
}

/** One that has no `id` needs no answer: it is a notification or a response. */
export type Message = RpcRequest | { id?: undefined; method?: string };

export const errorCodes = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  transport: -32000,
  unauthorized: -32001,
  headerMismatch: -32020,
  unsupportedVersion: -32022,
} as const;

/** A failure of the protocol. A tool's own failure is a result. */
export class RpcError extends Error {
  readonly code: number;
  readonly status: number;
  readonly data?: object;

  constructor(code: number, message: string, status = 200, data?: object) {
    super(message);
    this.code = code;
    this.status = status;
    this.data = data;
  }
}

export const isId = (value: unknown): value is Id => typeof value === 'string' || Number.isFinite(value);

export const metaOf = ({ params }: RpcRequest) => (isObject(params._meta) ? params._meta : {});

export function readMessage(message: unknown): Message {
  const invalid = (why: string) => new RpcError(errorCodes.invalidRequest, why, 400);
  if (Array.isArray(message)) throw invalid('Batches are not accepted: send one message in each request.');

  if (isObject(message) && message.jsonrpc === '2.0') {
    const { id, method } = message;
    const params = message.params ?? {};
    if (typeof method === 'string' && typeof params === 'object') {
      if (id === undefined) return { method };
      if (isId(id)) return { id, method, params: params as Record<string, unknown> };
    }
    const isResponse = 'result' in message ? isId(id) && !('error' in message) : isObject(message.error);
    if (method === undefined && isResponse) return {};
  }
  throw invalid(
    'This is not a JSON-RPC 2.0 message: send an object with jsonrpc "2.0", a method, and a text or number id.',
  );
}

const resultOpening = (id: Id) => `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`;

/** `result` is JSON already, so that what never changes is serialised once. */
export function resultMessage(id: Id, result: string): string {
  return `${resultOpening(id)}${result}}`;
}

export function resultBytes(id: Id, result: Buffer): Buffer<ArrayBuffer> {
  return Buffer.concat([Buffer.from(resultOpening(id)), result, Buffer.from('}')]);
}

export function errorMessage(id: Id | null, { code, message, data }: RpcError): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code, message, data } });
}
