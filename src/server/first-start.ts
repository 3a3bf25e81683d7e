import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addKey } from '../accounts/keys.ts';
import { createPasswordLink } from '../accounts/links.ts';
import { ensureAccount, findOwner } from '../accounts/people.ts';
import { whySignInIsOff } from '../accounts/sign-in.ts';
import { packageRoot } from '../core/package-root.ts';
import { saveThumbnail } from '../hosting/pictures.ts';
import { publish } from '../hosting/publish.ts';
import { createFromTemplate } from '../projects/create.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import { oneNodeAtATime } from '../store/locks.ts';

export interface Welcome {
  apiKey: string;
  sampleUrl: string;
  /** The owner's one-time link, unless sign-in is off or they have a password already. */
  setupUrl?: string;
}

const sampleName = 'Welcome to Setherion';
/** Taken ahead, so that the first start needs no browser. Its dot keeps it out of the sample's own files. */
const samplePicture = join(packageRoot, 'sample/.thumbnail.jpg');

/** Gives a new installation its owner, a published sample, a key and a set-up link. A start that is cut short is made up for by the next. */
export const prepareFirstStart = (deps: ProjectDeps) => oneNodeAtATime(deps.store, 'first start', () => prepare(deps));

async function prepare(deps: ProjectDeps): Promise<Welcome | undefined> {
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
  await publish(deps, sample);
  await saveThumbnail(deps.store, sample.id, 1, await readFile(samplePicture));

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
