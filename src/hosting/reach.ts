import { lookup } from 'node:dns/promises';
import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Addresses } from '../core/addresses.ts';

const resolutions = new LRUCache<string, Promise<string | undefined>>({
  max: 8,
  ttl: 60_000,
  memoMethod: (domain) =>
    Promise.race([
      lookup(`any-app.${domain}`).then(({ address }) => address),
      setTimeout(1500, undefined, { ref: false }),
    ]).catch(() => undefined),
});

/** Why other people could not open apps' addresses, or undefined if nothing speaks against it. */
export async function reachWarning({ appsDomain }: Addresses): Promise<string | undefined> {
  // Browsers resolve names under localhost themselves.
  const address = /(^|\.)localhost$/.test(appsDomain) ? '127.0.0.1' : await resolutions.memo(appsDomain);
  if (address === undefined) {
    return `App addresses under ${appsDomain} do not resolve: add a wildcard DNS record for *.${appsDomain}, or set SETHERION_APPS_URL to a name that has one.`;
  }
  if (address.startsWith('127.') || address === '::1') {
    return 'App addresses work on this machine only: to share them, set SETHERION_APPS_URL to a wildcard address that leads here.';
  }
  return undefined;
}
