import { fromCommandLine, recordActivity } from '../accounts/activity.ts';
import { createInvitation, createPasswordLink } from '../accounts/links.ts';
import { ensureAccount, findOwner, normalizeEmail, personWithEmail } from '../accounts/people.ts';
import { requireSignIn } from '../accounts/sign-in.ts';
import { createAddresses } from '../core/addresses.ts';
import type { Settings } from '../core/settings.ts';
import { openStore } from '../store/store.ts';

export async function printPasswordLink(settings: Settings, givenEmail?: string): Promise<void> {
  const { url } = createAddresses(settings);
  requireSignIn({ url });
  const email = givenEmail === undefined ? undefined : normalizeEmail(givenEmail);
  const { db, close } = await openStore(settings);
  try {
    await ensureAccount(db);
    const person = await (email ? personWithEmail(db, email) : findOwner(db));
    if (!person) console.error(`${email} has no account yet, so this link makes one.`);
    console.log((await (person ? createPasswordLink(db, url, person) : createInvitation(db, url, email))).url);
    const making = { action: 'create_password_link', title: 'Make a password link' };
    if (person) await recordActivity(db, { ...fromCommandLine, ...making, userId: person.id });
  } finally {
    await close();
  }
}
