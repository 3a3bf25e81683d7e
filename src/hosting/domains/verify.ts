import type { Store } from '../../store/store.ts';
import type { ReadTxt } from './dns.ts';
import { proofName, proofValue } from './records.ts';

export interface DomainDeps {
  store: Store;
  readTxt: ReadTxt;
}

/** What DNS said. `proved` lists the projects whose record is there. */
export type Finding = { proved: string[]; records: number } | { failure: string };

/**
 * Gives a domain to a project whose record is in DNS. Whoever has the domain keeps it while their own record stays and
 * their project is out of the trash, so it changes hands only as its DNS does.
 */
export async function checkDomain({ store, readTxt }: DomainDeps, domain: string): Promise<Finding> {
  const answer = await readTxt(proofName(domain));
  if ('failure' in answer) return answer;
  const records = answer.values.length;
  if (records === 0) return { proved: [], records };

  const { proved, changed } = await store.db.transaction().execute(async (transaction) => {
    // An update that changes nothing holds the rows, so two checks of one domain take turns.
    const claims = await transaction
      .updateTable('projects')
      .set({ domain })
      .where('domain', '=', domain)
      .returning(['id', 'domainVerifiedAt', 'deletedAt'])
      .execute();
    const holder = claims.find((claim) => claim.domainVerifiedAt !== null);
    const proved = claims
      .filter(({ id, deletedAt }) => deletedAt === null && answer.values.includes(proofValue(id, domain)))
      .map(({ id }) => id);
    const [next] = proved;
    if (!next || (holder && proved.includes(holder.id))) return { proved, changed: [] };

    const mark = (id: string, domainVerifiedAt: number | null) =>
      transaction.updateTable('projects').set({ domainVerifiedAt }).where('id', '=', id).execute();
    if (holder) await mark(holder.id, null);
    await mark(next, Date.now());
    return { proved, changed: holder ? [holder.id, next] : [next] };
  });
  if (changed.length > 0) store.events.emit('domains');
  for (const id of changed) store.events.emit('project', id);
  return { proved, records };
}
