import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { limits, megabytes } from './limits.ts';
import { Refusal, refusalStatus } from './refusal.ts';

export function jsonResponse(
  json: string | Buffer<ArrayBuffer>,
  status = 200,
  headers?: Record<string, string>,
): Response {
  return new Response(json, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });
}

export function refusalResponse({ code, message, details }: Refusal, headers?: Record<string, string>): Response {
  const retry = details.retryAfterSeconds ? { 'retry-after': String(details.retryAfterSeconds) } : {};
  const body = JSON.stringify({ ok: false, code, error: message, ...details });
  return jsonResponse(body, refusalStatus[code], { ...retry, ...headers } as Record<string, string>);
}

export const eventStreamHeaders = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  // Otherwise nginx holds the events back.
  'x-accel-buffering': 'no',
};

/** `data` must be on one line, as JSON is. */
export const serverEvent = (type: string, data: string) => `event: ${type}\ndata: ${data}\n\n`;

/** Safe in an address, in CSS's `url()` and in a header. */
export const encodeName = (name: string) =>
  encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export const bearerIn = (authorization?: string | null) => authorization?.match(/^bearer\s+(\S+)$/i)?.[1];

export const bearerOf = ({ headers }: IncomingMessage) => bearerIn(headers.authorization);

export function requestTooLarge(mostBytes: number): Refusal {
  const advice =
    mostBytes < 2 ** 20
      ? `${Math.ceil(mostBytes / 1024)} KB: shorten it`
      : `${megabytes(mostBytes)}: send it in smaller parts`;
  return new Refusal('too_large', `The request is over the limit of ${advice}.`);
}

export const requestCutShort = () => new Refusal('invalid_input', 'The request was cut short: send it again.');

/** Reads Node's own stream, which costs a fraction of wrapping it as a web stream. */
export function readBody(incoming: IncomingMessage, mostBytes: number = limits.requestBytes): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(requestTooLarge(mostBytes));
    if (Number(incoming.headers['content-length']) > mostBytes) return refuse();

    const chunks: Buffer[] = [];
    let bytes = 0;
    incoming.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= mostBytes) chunks.push(chunk);
      else if (bytes - chunk.length <= mostBytes) refuse();
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    const cutShort = () => reject(requestCutShort());
    if (incoming.destroyed) cutShort();
    incoming.on('error', cutShort);
  });
}

/** What Hono's handlers get beside the web request. */
export type NodeEnv = { Bindings: HttpBindings };
