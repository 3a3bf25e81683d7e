import { sha256 } from '../../core/tree.ts';
import type { Database } from '../../store/schema.ts';
import type { Caller } from '../caller.ts';
import { unnamedClient } from './connections.ts';

export const accessTokenPrefix = 'sto_';
export const refreshTokenPrefix = 'str_';

/** How long a spent refresh token still gets its first answer, for clients that retry or run in several windows. */
export const replayGraceSeconds = 300;

const lastUsePrecisionMilliseconds = 60_000;

/** Better Auth hashes a token without its prefix. */
export const hashOfToken = (token: string, prefix: string) => sha256(token.slice(prefix.length));

/** A token works only while its grant exists, so one that is issued during a disconnect is dead on arrival. */
export async function callerOfToken(db: Database, bearer: string | undefined): Promise<Caller | undefined> {
  if (!bearer?.startsWith(accessTokenPrefix)) return undefined;
  const now = Date.now();
  const grant = await db
    .selectFrom('oauthAccessToken')
    .innerJoin('grants', 'codeHash', 'authorizationCodeId')
    .leftJoin('oauthClient', 'oauthClient.clientId', 'grants.clientId')
    .select(['grants.id', 'grants.userId', 'readOnly', 'lastUsedAt', 'oauthClient.name'])
    .where('token', '=', hashOfToken(bearer, accessTokenPrefix))
    .where('oauthAccessToken.expiresAt', '>', new Date(now).toISOString())
    .executeTakeFirst();
  if (!grant) return undefined;
  if (now - (grant.lastUsedAt ?? 0) > lastUsePrecisionMilliseconds) {
    await db.updateTable('grants').set({ lastUsedAt: now }).where('id', '=', grant.id).execute();
  }
  return {
    userId: grant.userId,
    credential: 'token',
    credentialId: grant.id,
    credentialName: grant.name ?? unnamedClient,
    readOnly: grant.readOnly === 1,
  };
}

/** The grant behind an access or refresh token, whether or not the token is still good. */
export function grantOfToken(db: Database, token: string) {
  const [table, prefix] = token.startsWith(accessTokenPrefix)
    ? (['oauthAccessToken', accessTokenPrefix] as const)
    : (['oauthRefreshToken', refreshTokenPrefix] as const);
  const codeHash = db.selectFrom(table).select('authorizationCodeId').where('token', '=', hashOfToken(token, prefix));
  return db.selectFrom('grants').selectAll().where('codeHash', '=', codeHash).executeTakeFirst();
}
