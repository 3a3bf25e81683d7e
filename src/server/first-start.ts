import { addKey } from '../accounts/keys.ts';
import { createPasswordLink } from '../accounts/links.ts';
import { ensureAccount, findOwner } from '../accounts/people.ts';
import { whySignInIsOff } from '../accounts/sign-in.ts';
import { publish } from '../hosting/publish.ts';
import { createFromTemplate } from '../projects/create.ts';
import type { ProjectDeps } from '../projects/deps.ts';

export interface Welcome {
  apiKey: string;
  sampleUrl: string;
  /** The owner's one-time link, unless sign-in is off or they have a password already. */
  setupUrl?: string;
}

const sampleName = 'Welcome to Setherion';

/** Gives a new installation its owner, a published sample, a key and a set-up link. A start that is cut short is made up for by the next. */
export async function prepareFirstStart(deps: ProjectDeps): Promise<Welcome | undefined> {
  const { db } = deps.store;
  if (await db.selectFrom('facts').select('value').where('name', '=', 'firstStart').executeTakeFirst())
    return undefined;

  const ownerId = await ensureAccount(db);
  const sample =
    (await db
      .selectFrom('projects')
      .selectAll()
      .where('userId', '=', ownerId)
      .where('name', '=', sampleName)
      .executeTakeFirst()) ?? (await createFromTemplate(deps, ownerId, sampleName, 'sample'));
  await publish(deps.store, sample);

  return db.transaction().execute(async (transaction) => {
    const first = await transaction
      .insertInto('facts')
      .values({ name: 'firstStart', value: new Date().toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .returning('name')
      .executeTakeFirst();
    if (!first) return undefined;
    const { addresses } = deps;
    const owner = await findOwner(transaction);
    const needsLink = !owner.passwordHash && !whySignInIsOff(addresses);
    return {
      apiKey: (await addKey(transaction, ownerId, { name: 'First start' })).secret,
      sampleUrl: addresses.appUrl(sample.slug),
      setupUrl: needsLink ? (await createPasswordLink(transaction, addresses.url, owner)).url : undefined,
    };
  });
}
