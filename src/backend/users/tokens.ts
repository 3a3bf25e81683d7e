import { randomBytes } from 'node:crypto';
import type { CompiledQuery } from 'kysely';
import { dayMilliseconds, limits } from '../../core/limits.ts';
import { sha256 } from '../../core/tree.ts';
import type { Database, Tables } from '../../store/schema.ts';
import type { Actor, Space } from '../space.ts';
import type { UserRow } from './rows.ts';

type Kind = Tables['appTokens']['kind'];

/** A token's user, as they are now. */
export type Bearer = UserRow & { tokenHash: string; expiresAt: number };

const daysOf = { session: limits.sessionDays, reset: limits.accountLinkDays.invitation };

/** Past the limit, the user's oldest token ends. */
export async function issueToken(db: Database, userId: string, kind: Kind): Promise<string> {
  const token = `sta_${randomBytes(32).toString('hex')}`;
  const kept = db
    .selectFrom('appTokens')
    .select('hash')
    .where('userId', '=', userId)
    .where('expiresAt', '>', Date.now())
    .orderBy('expiresAt', 'desc')
    .limit(limits.app.tokensOfUser - 1);
  await db.deleteFrom('appTokens').where('userId', '=', userId).where('hash', 'not in', kept).execute();
  await db
    .insertInto('appTokens')
    .values({ hash: sha256(token), userId, kind, expiresAt: Date.now() + daysOf[kind] * dayMilliseconds })
    .execute();
  return token;
}

export async function endTokens(db: Database, userId: string): Promise<void> {
  await db.deleteFrom('appTokens').where('userId', '=', userId).execute();
}

/** Compiled once, because compiling costs more than running it, and it runs on every signed-in request. */
const lookUps = new WeakMap<Database, CompiledQuery>();

export async function findBearerByHash(space: Space, hash: string, kind: Kind = 'session') {
  const { db } = space.store;
  const query =
    lookUps.get(db) ??
    db
      .selectFrom('appTokens')
      .innerJoin('appUsers', 'appUsers.id', 'appTokens.userId')
      .selectAll('appUsers')
      .select(['hash as tokenHash', 'kind', 'expiresAt'])
      .where('hash', '=', '')
      .compile();
  lookUps.set(db, query);
  const [found] = (await db.executeQuery<Bearer & { kind: Kind }>({ ...query, parameters: [hash] })).rows;
  const belongsHere = found?.projectId === space.projectId && found.stage === space.stage;
  return belongsHere && found.kind === kind && found.expiresAt > Date.now() ? found : undefined;
}

export const findBearer = (space: Space, token: string, kind?: Kind): Promise<Bearer | undefined> =>
  findBearerByHash(space, sha256(token), kind);

export function actorOf(user: Pick<UserRow, 'id' | 'role'> | undefined): Actor {
  return user ? { kind: 'user', id: user.id, admin: user.role === 'admin' } : { kind: 'visitor' };
}
