import { randomUUID } from 'node:crypto';
import { normalizeEmail } from '../../accounts/people.ts';
import { batches } from '../../store/batches.ts';
import { eachRecord } from '../records/read.ts';
import type { Space } from '../space.ts';
import { type AppUser, addUser, countUsers, type Role, type UserRow, usersOf, viewUser } from './rows.ts';
import { endTokens, issueToken } from './tokens.ts';

export type { Role };

const resetPath = '/_api/auth/reset';

const mostCopiedUsers = 1000;

const oldestFirst = (space: Space) => usersOf(space).selectAll().orderBy('createdAt').orderBy('id');

export async function listAppUsers(space: Space, offset: number, limit: number) {
  const rows = await oldestFirst(space).limit(limit).offset(offset).execute();
  return { users: rows.map(viewUser), total: await countUsers(space) };
}

export async function hasAdmin(space: Space): Promise<boolean> {
  return Boolean(await usersOf(space).select('id').where('role', '=', 'admin').limit(1).executeTakeFirst());
}

export interface UpdatedUser {
  user: AppUser;
  /** On the app's own address. */
  passwordPath?: string;
  /** Set when an admin's password was chosen by whoever signed up with the email. The owner must be told. */
  warning?: string;
}

/** Makes the user if the email is new. A reset ends the old password and every token at once. */
export async function updateAppUser(
  space: Space,
  change: { email: string; role?: Role; reset?: boolean },
): Promise<UpdatedUser> {
  const { db, events } = space.store;
  const email = normalizeEmail(change.email);
  const noPassword = { passwordHash: null, signedUpAt: null };
  const { user, token } = await db.transaction().execute(async (transaction) => {
    const added = await addUser(space, transaction, { email, role: change.role ?? 'user', ...noPassword });
    const user =
      added ??
      (await transaction
        .updateTable('appUsers')
        .set({ email, role: change.role, ...(change.reset ? noPassword : {}) })
        .where(({ and }) => and({ projectId: space.projectId, stage: space.stage, email }))
        .returningAll()
        .executeTakeFirstOrThrow());
    if (!added && !change.reset) return { user };
    await endTokens(transaction, user.id);
    return { user, token: await issueToken(transaction, user.id, 'reset') };
  });
  events.emit('appUser', user.id);
  // The token is in the fragment, which browsers send to no server, log or referrer.
  return { user: viewUser(user), passwordPath: token && `${resetPath}#${token}`, warning: warningAbout(user) };
}

function warningAbout({ email, role, signedUpAt }: UserRow): string | undefined {
  if (role !== 'admin' || signedUpAt === null) return undefined;
  return `Whoever signed up as ${email} at ${new Date(signedUpAt).toISOString()} is now an admin, and sign-up does not verify emails: unless you know who that was, call update_app_user again with reset, which locks them out and gives a link for the right person.`;
}

/** The oldest admins and users, under the same ids, with no way to sign in. */
export async function copyUsers(from: Space, to: Space): Promise<void> {
  const users = await usersOf(from).selectAll().orderBy('role').orderBy('createdAt').limit(mostCopiedUsers).execute();
  const copies = users.map((user) => ({ ...user, projectId: to.projectId, stage: to.stage, passwordHash: null }));
  for (const batch of batches(copies)) await to.store.db.insertInto('appUsers').values(batch).execute();
}

/** For a throwaway space only. The user who owns most is the one whose pages show most. */
export async function signInForCheck(space: Space, role: Role): Promise<string> {
  const { db } = space.store;
  const owned = new Map<unknown, number>();
  for await (const { record } of eachRecord(space)) owned.set(record.owner, (owned.get(record.owner) ?? 0) + 1);
  const users = await oldestFirst(space).where('role', '=', role).execute();
  const [busiest] = users.sort((a, b) => (owned.get(b.id) ?? 0) - (owned.get(a.id) ?? 0));
  const email = `${role}-${randomUUID().slice(0, 8)}@example.com`;
  const user = busiest ?? (await addUser(space, db, { email, role, passwordHash: null, signedUpAt: null }));
  if (!user) throw new Error(`The check's user ${email} exists already.`);
  return issueToken(db, user.id, 'session');
}
