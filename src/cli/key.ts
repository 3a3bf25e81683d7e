import { createKey } from '../accounts/keys.ts';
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
    console.log(await createKey(db, await ensureAccount(db, email), name, { readOnly }));
  } finally {
    await close();
  }
}
