import { createKey } from '../accounts/keys.ts';
import { ensureAccount } from '../accounts/people.ts';
import type { Settings } from '../core/settings.ts';
import { openStore } from '../store/store.ts';

export async function printNewKey(settings: Settings, email?: string): Promise<void> {
  const { db, close } = await openStore(settings);
  try {
    console.log(await createKey(db, await ensureAccount(db, email), 'Command line'));
  } finally {
    await close();
  }
}
