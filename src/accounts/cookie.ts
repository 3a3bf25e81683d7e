import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Addresses } from '../core/addresses.ts';

export const bareCookieName = 'setherion_session';

/**
 * `__Host-` stops an app on a sibling subdomain from planting the cookie, and needs `Secure`. Safari refuses that on
 * plain http, so a host with no parent domain to plant on does without.
 */
export function sessionCookie({ url }: Addresses): { name: string; secure: boolean } {
  const { protocol, hostname } = new URL(url);
  const secure = protocol === 'https:' || (hostname.includes('.') && !isIP(hostname));
  return { name: secure ? `__Host-${bareCookieName}` : bareCookieName, secure };
}

/** Apps are on the same site as the platform, so `SameSite` does not keep the cookie off their requests. This does. */
export function isFromOwnOrigin({ url }: Addresses, { headers }: IncomingMessage): boolean {
  const { origin, 'sec-fetch-site': site } = headers;
  if (origin === undefined && site === undefined) return false;
  return (origin ?? url) === url && (site ?? 'same-origin') === 'same-origin';
}
