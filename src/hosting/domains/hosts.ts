import { LRUCache } from 'lru-cache';
import { type Addresses, domainLabel } from '../../core/addresses.ts';
import { limits } from '../../core/limits.ts';
import type { Store } from '../../store/store.ts';
import { isNumeric } from './name.ts';
import { checkDomain, type DomainDeps } from './verify.ts';

/** Every claimed domain, and whether it is proved. */
async function readClaims({ db }: Store): Promise<Map<string | null, boolean>> {
  const rows = await db
    .selectFrom('projects')
    .select(['domain', ({ fn }) => fn.max('domainVerifiedAt').as('verifiedAt')])
    .where('domain', 'is not', null)
    .groupBy('domain')
    .execute();
  return new Map(rows.map(({ domain, verifiedAt }) => [domain, verifiedAt !== null]));
}

/** The label of the app that a host name stands for. With none, the request is the platform's. */
export type LabelOfHost = (hostname: string) => string | undefined | Promise<string | undefined>;

/**
 * The platform is also reached by names that it does not know, through tunnels and proxies. So all claims are held in
 * memory, where any number of such names cost no query, and a claim changes nothing for its host until it is proved.
 */
export function createHostSorter(deps: DomainDeps & { addresses: Addresses }): LabelOfHost {
  const { store, addresses } = deps;
  // A command that works beside a server on SQLite sends it no event, so the claims also expire.
  const claims = new LRUCache<'all', ReturnType<typeof readClaims>>({
    max: 1,
    ttl: 5000,
    memoMethod: () =>
      readClaims(store).catch((error) => {
        forget();
        throw error;
      }),
  });
  const forget = (): void => claims.clear();
  store.events.on('domains', forget).on('reset', forget);

  // Entries only expire: were they evicted, enough names at once could undo the limit.
  const checks = new LRUCache<string, Promise<unknown>>({
    ttl: limits.domainCheckSeconds * 1000,
    ttlAutopurge: true,
    memoMethod: (domain) => checkDomain(deps, domain),
  });

  async function labelOfDomain(hostname: string): Promise<string | undefined> {
    const isProved = async () => (await claims.memo('all')).get(hostname);
    if ((await isProved()) === false) await checks.memo(hostname);
    return (await isProved()) ? domainLabel(hostname) : undefined;
  }

  return (hostname) => {
    if (hostname === addresses.hostname) return undefined;
    const couldBeClaimed = hostname.includes('.') && !isNumeric(hostname);
    return addresses.labelOf(hostname) ?? (couldBeClaimed ? labelOfDomain(hostname) : undefined);
  };
}
