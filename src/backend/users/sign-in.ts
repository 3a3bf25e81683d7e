import type { Credentials } from '../../accounts/passwords.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Database } from '../../store/schema.ts';
import type { Space } from '../space.ts';
import { addUser, requireRoomForUser, type UserRow, userWithEmail, viewUser } from './rows.ts';
import { hashPassword, isPassword } from './scrypt.ts';
import { type Bearer, endTokens, findBearer, issueToken } from './tokens.ts';

const askOwner = "ask the app's owner for a password link";

async function startSession(transaction: Database, user: UserRow) {
  return { token: await issueToken(transaction, user.id, 'session'), user: viewUser(user) };
}

/** Locks the user, unless a reset or another change has replaced the password while it was being checked. */
function updateIfSamePassword(transaction: Database, user: UserRow, values: Partial<UserRow>) {
  return transaction
    .updateTable('appUsers')
    .set(values)
    .where('id', '=', user.id)
    .where('passwordHash', user.passwordHash === null ? 'is' : '=', user.passwordHash)
    .returningAll()
    .executeTakeFirst();
}

export async function signUp(space: Space, { email, password }: Credentials) {
  if (space.definition.signUp === 'closed') {
    throw new Refusal('forbidden', "Sign-up is closed in this app: ask the app's owner for an account.");
  }
  const passwordHash = await hashPassword(password);
  return space.store.db.transaction().execute(async (transaction) => {
    await requireRoomForUser(space, transaction);
    const user = await addUser(space, transaction, { email, role: 'user', passwordHash, signedUpAt: Date.now() });
    if (!user) throw new Refusal('conflict', `${email} already has an account: sign in, or ${askOwner}.`);
    return startSession(transaction, user);
  });
}

/** An unknown email takes as long, and reads the same, as a wrong password. */
export async function signIn(space: Space, { email, password }: Credentials) {
  const wrong = new Refusal('unauthorized', `The email or the password is wrong: try again, or ${askOwner}.`);
  const known = await userWithEmail(space, email);
  if (!(await isPassword(password, known?.passwordHash)) || !known) throw wrong;
  const session = await space.store.db.transaction().execute(async (transaction) => {
    const user = await updateIfSamePassword(transaction, known, { email });
    if (!user) throw wrong;
    return startSession(transaction, user);
  });
  // The new token may have pushed out the oldest.
  space.store.events.emit('appUser', known.id);
  return session;
}

export async function signOut({ store }: Space, bearer: Bearer): Promise<void> {
  await store.db.deleteFrom('appTokens').where('hash', '=', bearer.tokenHash).execute();
  store.events.emit('appUser', bearer.id);
}

/** Ends every token of the user and gives a new one, provided that the token which allows it still stands. */
async function replacePassword({ store }: Space, bearer: Bearer, password: string, tooLate: Refusal) {
  const passwordHash = await hashPassword(password);
  const session = await store.db.transaction().execute(async (transaction) => {
    const user = await updateIfSamePassword(transaction, bearer, { passwordHash });
    const spend = transaction.deleteFrom('appTokens').where('hash', '=', bearer.tokenHash).returning('hash');
    if (!user || !(await spend.executeTakeFirst())) throw tooLate;
    await endTokens(transaction, user.id);
    return startSession(transaction, user);
  });
  store.events.emit('appUser', bearer.id);
  return session;
}

export async function changePassword(space: Space, bearer: Bearer, current: string, password: string) {
  const wrong = new Refusal('forbidden', `The current password is wrong: try again, or ${askOwner}.`);
  if (!(await isPassword(current, bearer.passwordHash))) throw wrong;
  return replacePassword(space, bearer, password, wrong);
}

export async function setPasswordByLink(space: Space, token: string, password: string) {
  const dead = new Refusal(
    'not_found',
    "This link has been used, has expired or is incomplete: ask the app's owner for a new one.",
  );
  const bearer = await findBearer(space, token.trim(), 'reset');
  if (!bearer) throw dead;
  return replacePassword(space, bearer, password, dead);
}
