import { randomUUID } from 'node:crypto';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { count } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import type { Database, Tables } from '../../store/schema.ts';
import type { Space } from '../space.ts';

export type UserRow = Tables['appUsers'];
export type Role = UserRow['role'];

/** A user as the app and its owner see one. */
export interface AppUser {
  id: string;
  email: string;
  role: Role;
  createdAt: string;
}

export function viewUser({ id, email, role, createdAt }: Pick<UserRow, keyof AppUser>): AppUser {
  return { id, email, role, createdAt: isoTime(createdAt) };
}

export const usersOf = ({ projectId, stage, store }: Space, db = store.db) =>
  db.selectFrom('appUsers').where('projectId', '=', projectId).where('stage', '=', stage);

export const userWithEmail = (space: Space, email: string, db?: Database) =>
  usersOf(space, db).selectAll().where('email', '=', email).executeTakeFirst();

export async function countUsers(space: Space, db?: Database): Promise<number> {
  const counted = usersOf(space, db).select(({ fn }) => fn.countAll<number>().as('total'));
  return (await counted.executeTakeFirstOrThrow()).total;
}

/** The new user, or undefined if the email is taken. */
export function addUser(
  { projectId, stage }: Space,
  db: Database,
  user: Pick<UserRow, 'email' | 'role' | 'passwordHash' | 'signedUpAt'>,
): Promise<UserRow | undefined> {
  return db
    .insertInto('appUsers')
    .values({ ...user, id: randomUUID(), projectId, stage, createdAt: Date.now() })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
}

/** Only sign-up is held to this, so that strangers who fill an app cannot keep its owner from adding an admin. */
export async function requireRoomForUser(space: Space, transaction: Database): Promise<void> {
  if (space.store.engine === 'postgres') {
    await transaction.selectFrom('projects').select('id').where('id', '=', space.projectId).forNoKeyUpdate().execute();
  }
  if ((await countUsers(space, transaction)) < limits.app.users) return;
  const cause = `This app has reached its limit of ${count(limits.app.users, 'user')}`;
  throw new Refusal('conflict', `${cause}: ask its owner for an account.`);
}
