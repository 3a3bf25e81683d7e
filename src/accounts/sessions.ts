import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parse, serialize } from 'hono/utils/cookie';
import type { Addresses } from '../core/addresses.ts';
import { isGenuine } from '../core/genuine.ts';
import type { Store } from '../store/store.ts';
import type { Caller } from './caller.ts';
import { bareCookieName, isFromOwnOrigin, sessionCookie } from './cookie.ts';
import { whySignInIsOff } from './sign-in.ts';

type Deps = { store: Store; addresses: Addresses };

/** Names are matched exactly: parsers trim spaces from a name, and browsers let an app set such a look-alike. */
const ownCookies = ({ headers }: IncomingMessage) =>
  (headers.cookie ?? '')
    .split(/; ?/)
    .filter((pair) => pair.replace(/^__Host-/, '').startsWith(`${bareCookieName}=`))
    .join('; ');

/** All that Better Auth gets to see of a browser's headers. */
export function sessionHeaders(incoming: IncomingMessage): Headers {
  return new Headers({ cookie: ownCookies(incoming) });
}

/** Better Auth signs its cookie as `TOKEN.HMAC`, so the tokens in a copy of the database sign nobody in. */
function signedToken(value: string, secret: string): string | undefined {
  const [token = ''] = value.split('.');
  const signature = createHmac('sha256', secret).update(token).digest('base64');
  return isGenuine(value, `${token}.${signature}`) ? token : undefined;
}

/** The session that Better Auth made for this browser, found with one SELECT and without loading Better Auth. */
export async function findSession({ store, addresses }: Deps, incoming: IncomingMessage) {
  if (!isFromOwnOrigin(addresses, incoming) || whySignInIsOff(addresses)) return undefined;
  const { name } = sessionCookie(addresses);
  const token = signedToken(parse(ownCookies(incoming), name)[name] ?? '', store.secret);
  if (!token) return undefined;
  return store.db
    .selectFrom('session')
    .innerJoin('user', 'user.id', 'session.userId')
    .select(['session.id', 'session.userId', 'user.email', 'user.role'])
    .where('session.token', '=', token)
    .where('session.expiresAt', '>', new Date().toISOString())
    .executeTakeFirst();
}

export type Session = NonNullable<Awaited<ReturnType<typeof findSession>>>;

export async function callerOfSession(deps: Deps, incoming: IncomingMessage): Promise<Caller | undefined> {
  const session = await findSession(deps, incoming);
  return session && { userId: session.userId, credential: 'session', readOnly: false };
}

/** Gives the `Set-Cookie` value that clears the cookie. Better Auth's own sign-out would also end assistants' tokens. */
export async function signOut(deps: Deps, incoming: IncomingMessage): Promise<string> {
  const session = await findSession(deps, incoming);
  if (session) await deps.store.db.deleteFrom('session').where('id', '=', session.id).execute();
  const { name, secure } = sessionCookie(deps.addresses);
  return serialize(name, '', { secure, path: '/', httpOnly: true, sameSite: 'Lax', maxAge: 0 });
}
