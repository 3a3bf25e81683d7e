import { fromCommandLine, recordActivity } from '../accounts/activity.ts';
import { addKey } from '../accounts/keys.ts';
import { ensureAccount } from '../accounts/people.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { keyName } from '../operations/arguments.ts';
import { openStore } from '../store/store.ts';

export interface KeyFlags {
  email?: string;
  name: string;
  readOnly?: boolean;
}

export async function printNewKey(settings: Settings, { email, name, readOnly }: KeyFlags): Promise<void> {
  const fault = keyName.safeParse(name).error?.issues[0];
  if (fault) throw new Refusal('invalid_input', `--name ${fault.message}.`);
  const { db, close } = await openStore(settings);
  try {
    const userId = await ensureAccount(db, email);
    const { key, secret } = await db
      .transaction()
      .execute((transaction) => addKey(transaction, userId, { name, readOnly }));
    await recordActivity(db, {
      ...fromCommandLine,
      userId,
      action: 'create_key',
      title: 'Make an API key',
      subjectId: key.id,
    });
    console.log(secret);
  } finally {
    await close();
  }
}
