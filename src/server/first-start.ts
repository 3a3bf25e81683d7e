import { createKey } from '../accounts/keys.ts';
import { ensureAccount } from '../accounts/people.ts';
import { publish } from '../hosting/publish.ts';
import { createFromTemplate } from '../projects/create.ts';
import type { ProjectDeps } from '../projects/deps.ts';

export interface Welcome {
  apiKey: string;
  sampleUrl: string;
}

const sampleName = 'Welcome to Setherion';

/** Gives a new installation its owner, a published sample and a key. A start that is cut short is made up for by the next. */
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
    return (
      first && {
        apiKey: await createKey(transaction, ownerId, 'First start'),
        sampleUrl: deps.addresses.appUrl(sample.slug),
      }
    );
  });
}
