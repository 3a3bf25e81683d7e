import { jsonResponse } from '../../core/http.ts';
import type { Actor, Space } from '../space.ts';
import type { Bearer } from '../users/tokens.ts';

/** The address at which an app's backend was reached. */
export interface Host {
  origin: string;
  /** What the address leads to now, which a publish changes while a stream is open. */
  presentSpace(): Promise<Space | undefined>;
}

/** One request, with its caller known and counted. */
export interface Call {
  space: Space;
  host: Host;
  request: Request;
  url: URL;
  actor: Actor;
  bearer?: Bearer;
  /** Names the app, its stage and the network address, for counting. */
  address: string;
  /** The user's id, or a visitor's `address`. */
  caller: string;
}

/** Any page may call: only bearer tokens count here, and a browser never adds those by itself. */
export const apiHeaders = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'Retry-After',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

export const ok = (result: object = {}, status = 200) =>
  jsonResponse(JSON.stringify({ ok: true, ...result }), status, apiHeaders);
