import { NODATA, NOTFOUND, Resolver } from 'node:dns/promises';
import type { Settings } from '../../core/settings.ts';

/** A name's TXT values, or why DNS gave no answer. */
export type ReadTxt = (name: string) => Promise<{ values: string[] } | { failure: string }>;

/** Some DNS hosts keep the quotes and spaces that were pasted with a value. */
const cleanValue = (chunks: string[]) => chunks.join('').replace(/["\s]/g, '').toLowerCase();

export function createTxtReader(servers: Settings['dnsServers']): ReadTxt {
  return async (name) => {
    if (servers === 'off') return { failure: 'SETHERION_DNS_SERVERS is off' };
    // A new resolver remembers nothing, so a record counts as soon as the servers have it.
    const resolver = new Resolver({ timeout: 1000, tries: 2 });
    if (servers) resolver.setServers(servers);
    try {
      return { values: (await resolver.resolveTxt(name)).map(cleanValue) };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return code === NOTFOUND || code === NODATA ? { values: [] } : { failure: code ?? message };
    }
  };
}
