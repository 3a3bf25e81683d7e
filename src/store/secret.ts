import { createHmac } from 'node:crypto';
import { openText, type Seal, sealText } from '../core/seal.ts';
import type { Database } from './schema.ts';

const sealOf = (secret: string): Seal => ({ secret, purpose: 'restored secret', context: '' });

const fingerprintOf = (secret: string) => createHmac('sha256', secret).update('fingerprint').digest('hex');

async function readFact(db: Database, name: string): Promise<string | undefined> {
  return (await db.selectFrom('facts').select('value').where('name', '=', name).executeTakeFirst())?.value;
}

async function writeFact(db: Database, name: string, value: string): Promise<void> {
  await db
    .insertInto('facts')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}

/** A restored installation goes on with its backup's secret, which is kept sealed under the `given` one of its settings. */
export function adoptSecret(db: Database, given: string, restored: string): Promise<void> {
  return writeFact(db, 'restoredSecret', sealText(sealOf(given), restored));
}

/** What signs and seals. Changing the given secret changes it, in a restored installation too. */
export async function secretInUse(db: Database, given: string): Promise<string> {
  const sealed = await readFact(db, 'restoredSecret');
  return (sealed && openText(sealOf(given), sealed)) || given;
}

/** Whether a server last ran with another secret, so that a backup made with this one would lose what that sealed. */
export async function servedWithOther(db: Database, secret: string): Promise<boolean> {
  const served = await readFact(db, 'servedSecret');
  return served !== undefined && served !== fingerprintOf(secret);
}

export async function noteServedSecret(db: Database, secret: string): Promise<void> {
  const fingerprint = fingerprintOf(secret);
  if ((await readFact(db, 'servedSecret')) !== fingerprint) await writeFact(db, 'servedSecret', fingerprint);
}
