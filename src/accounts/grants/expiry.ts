import type { Database } from '../../store/schema.ts';
import { replayGraceSeconds } from './tokens.ts';

const hour = 3_600_000;
const unusedClientLife = 7 * 24 * hour;
const mostUnusedClients = 10_000;

/** Removes what can no longer be used, and registrations that no person ever allowed in. */
export async function forgetExpired(db: Database): Promise<void> {
  const ago = (milliseconds: number) => new Date(Date.now() - milliseconds).toISOString();

  for (const table of ['oauthAccessToken', 'oauthRefreshToken'] as const) {
    await db
      .deleteFrom(table)
      .where(({ eb, or, not, exists, selectFrom }) =>
        or([
          eb('expiresAt', '<', ago(0)),
          not(exists(selectFrom('grants').select('id').whereRef('codeHash', '=', 'authorizationCodeId'))),
        ]),
      )
      .execute();
  }
  await db
    .updateTable('oauthRefreshToken')
    .set({ rotationReplayResponse: null })
    .where('rotationReplayResponse', 'is not', null)
    .where('revoked', '<', ago(replayGraceSeconds * 1000))
    .execute();
  await db
    .deleteFrom('grants')
    .where('createdAt', '<', Date.now() - hour)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('oauthRefreshToken').select('token').whereRef('authorizationCodeId', '=', 'codeHash'))),
    )
    .execute();

  const unused = db
    .selectFrom('oauthClient')
    .select('clientId')
    .where('clientId', 'not in', db.selectFrom('oauthConsent').select('clientId'));
  const kept = unused.where('createdAt', '>', ago(unusedClientLife)).orderBy('createdAt', 'desc');
  await db
    .deleteFrom('oauthClient')
    .where('clientId', 'in', unused)
    .where('clientId', 'not in', kept.limit(mostUnusedClients))
    .execute();
}
