import { isId } from '../../core/ids.ts';
import type { Grant } from '../../store/oauth-schema.ts';
import type { Database } from '../../store/schema.ts';

export const unnamedClient = 'Unnamed assistant';

export async function listConnections(db: Database, userId: string) {
  const rows = await db
    .selectFrom('grants')
    .innerJoin('oauthClient', 'oauthClient.clientId', 'grants.clientId')
    .select(['grants.id', 'name', 'readOnly', 'grants.createdAt', 'lastUsedAt'])
    .where('grants.userId', '=', userId)
    .where('connectedAt', 'is not', null)
    .orderBy('grants.createdAt', 'desc')
    .execute();
  return rows.map((row) => ({ ...row, name: row.name ?? unnamedClient, readOnly: row.readOnly === 1 }));
}

/** Its code and all its tokens stop with the row. `forgetExpired` clears their hashes later. */
export async function endGrant(db: Database, { id }: Pick<Grant, 'id'>): Promise<void> {
  await db.deleteFrom('grants').where('id', '=', id).execute();
}

/** Also voids the codes that this assistant holds for the person, with which it could walk back in. */
export async function disconnect(db: Database, userId: string, id: string): Promise<boolean> {
  if (!isId(id)) return false;
  const own = db.deleteFrom('grants').where('userId', '=', userId);
  const ended = await own.where('id', '=', id).returning('clientId').executeTakeFirst();
  if (ended) await own.where('clientId', '=', ended.clientId).where('connectedAt', 'is', null).execute();
  return ended !== undefined;
}

export async function disconnectAll(db: Database, userId: string): Promise<void> {
  await db.deleteFrom('grants').where('userId', '=', userId).execute();
}
