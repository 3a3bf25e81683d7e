import { jsonResponse } from '../../core/http.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Actor, Space } from '../space.ts';
import { actorOf, type Bearer, findBearerByHash } from '../users/tokens.ts';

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

export const signInEnded = () =>
  new Refusal('unauthorized', 'This sign-in has ended or belongs to another app: sign in again.');

export const noBackend = () =>
  new Refusal(
    'not_found',
    'No app with a backend is served at this address: check it, or add a backend.json to the app and publish it.',
  );

/** A body can take minutes to arrive, and its write goes by the rules and the role at the end of them. */
export async function refreshed(call: Call): Promise<Call> {
  const space = await call.host.presentSpace();
  if (space?.projectId !== call.space.projectId) throw noBackend();
  const bearer = call.bearer && (await findBearerByHash(space, call.bearer.tokenHash));
  if (call.bearer && !bearer) throw signInEnded();
  return { ...call, space, bearer, actor: actorOf(bearer) };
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
