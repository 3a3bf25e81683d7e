import { randomUUID } from 'node:crypto';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { countCharacters } from '../core/text.ts';
import type { Database } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { recordActivity } from './activity.ts';
import { disconnectAll } from './grants/connections.ts';
import { findLink, spendLink } from './links.ts';
import { addPerson, emailTaken, findPerson, lockAccount, normalizeEmail, personWithEmail } from './people.ts';
import type { Session } from './sessions.ts';
import type { SignIn } from './sign-in.ts';

type Deps = { store: Store; signIn: SignIn };

export interface Credentials {
  /** As `normalizeEmail` gives it. */
  email: string;
  password: string;
}

const hasherOf = async ({ signIn }: Deps) => (await (await signIn.auth()).$context).password;

export function requireUsablePassword(password: string): void {
  const { least, most } = limits.passwordCharacters;
  const length = countCharacters(password);
  if (length < least || length > most) {
    const cause = `The password is too ${length < least ? 'short' : 'long'}`;
    throw new Refusal('invalid_input', `${cause}: choose one of ${least} to ${most} characters.`);
  }
}

async function hashNewPassword(deps: Deps, password: string): Promise<string> {
  requireUsablePassword(password);
  return (await hasherOf(deps)).hash(password);
}

/** Writes Better Auth's row ourselves, so that one transaction also ends every other way to set or use a password. */
async function storePassword(transaction: Database, userId: string, password: string, keptSessionId = '') {
  const now = new Date().toISOString();
  await transaction.deleteFrom('account').where('userId', '=', userId).execute();
  await transaction
    .insertInto('account')
    .values({
      id: randomUUID(),
      userId,
      accountId: userId,
      providerId: 'credential',
      password,
      createdAt: now,
      updatedAt: now,
    })
    .execute();
  await transaction.deleteFrom('session').where('userId', '=', userId).where('id', '!=', keptSessionId).execute();
  await transaction.deleteFrom('accountLinks').where('userId', '=', userId).execute();
}

const passwordSet = { action: 'set_password', title: 'Set the password', door: 'rest' } as const;

async function addMember(transaction: Database, email: string, passwordHash: string): Promise<void> {
  const userId = await addPerson(transaction, email, 'member');
  if (!userId) throw emailTaken(email);
  await storePassword(transaction, userId, passwordHash);
}

/** Gives the `Set-Cookie` value of a new session. An unknown email takes as long, and reads the same, as a wrong password. */
export async function startSession({ store: { db }, signIn }: Deps, credentials: Credentials): Promise<string> {
  const wrong = new Refusal(
    'unauthorized',
    'The email or the password is wrong: try again, or ask the owner for a password link.',
  );
  const auth = await signIn.auth();
  const before = await personWithEmail(db, credentials.email);
  const { headers, response } = await auth.api
    .signInEmail({ body: credentials, returnHeaders: true })
    .catch((error) => {
      throw [400, 401].includes(error.statusCode) ? wrong : error;
    });
  // A reset that came while the old password was being checked must end this session too.
  const stillRight = await db.transaction().execute(async (transaction) => {
    await lockAccount(transaction, response.user.id);
    const sessions = transaction.deleteFrom('session').where('userId', '=', response.user.id);
    await sessions.where('expiresAt', '<=', new Date().toISOString()).execute();
    if ((await findPerson(transaction, response.user.id)).passwordHash === before?.passwordHash) return true;
    await sessions.where('token', '=', response.token).execute();
    return false;
  });
  if (!stillRight) throw wrong;
  return headers.getSetCookie()[0] as string;
}

export async function signUp(deps: Deps, { email, password }: Credentials): Promise<void> {
  const hash = await hashNewPassword(deps, password);
  await deps.store.db.transaction().execute((transaction) => addMember(transaction, email, hash));
}

/** Sets the password that a link is for, and gives the account's email. */
export async function setPasswordByLink(deps: Deps, given: { token: string; email?: string; password: string }) {
  const { db } = deps.store;
  const link = await findLink(db, given.token);
  const email = link.email ?? normalizeEmail(given.email ?? '');
  const hash = await hashNewPassword(deps, given.password);
  const { userId } = link;
  await db.transaction().execute(async (transaction) => {
    if (userId) await lockAccount(transaction, userId);
    await spendLink(transaction, link);
    if (!userId) return addMember(transaction, email, hash);
    if (link.kind === 'setup') {
      if (await personWithEmail(transaction, email)) throw emailTaken(email);
      await transaction.updateTable('user').set({ email }).where('id', '=', userId).execute();
    }
    await storePassword(transaction, userId, hash);
    // Whoever knew the old password may have approved an assistant with it.
    await disconnectAll(transaction, userId);
  });
  if (userId) await recordActivity(db, { ...passwordSet, userId, credential: 'password-link' });
  return email;
}

export async function changePassword(deps: Deps, { id, userId }: Session, current: string, password: string) {
  const { db } = deps.store;
  const wrong = new Refusal(
    'forbidden',
    'The current password is wrong: try again, or ask the owner for a password link.',
  );
  const { passwordHash } = await findPerson(db, userId);
  if (!passwordHash || !(await (await hasherOf(deps)).verify({ hash: passwordHash, password: current }))) throw wrong;
  const hash = await hashNewPassword(deps, password);
  await db.transaction().execute(async (transaction) => {
    await lockAccount(transaction, userId);
    if ((await findPerson(transaction, userId)).passwordHash !== passwordHash) throw wrong;
    await storePassword(transaction, userId, hash, id);
  });
  await recordActivity(db, { ...passwordSet, userId, credential: 'session' });
}
