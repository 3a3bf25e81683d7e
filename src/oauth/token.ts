import { hash } from 'node:crypto';
import { endGrant } from '../accounts/grants/connections.ts';
import { withGrantLock } from '../accounts/grants/lock.ts';
import { grantOfToken, hashOfToken, refreshTokenPrefix, replayGraceSeconds } from '../accounts/grants/tokens.ts';
import { sha256 } from '../core/tree.ts';
import type { Services } from '../operations/operation.ts';
import type { Grant } from '../store/oauth-schema.ts';
import type { ClientRequest } from './client-request.ts';
import { askProvider, OAuthError, resourceOf } from './provider.ts';

const signInAgain = (cause: string) => new OAuthError('invalid_grant', `${cause}: sign in again.`);

function required(form: URLSearchParams, name: string): string {
  const value = form.get(name);
  if (!value) throw new OAuthError('invalid_request', `The form has no ${name}: send it.`);
  return value;
}

function issueTokens(services: Services, { form, headers }: ClientRequest) {
  const body = new URLSearchParams(form);
  body.set('resource', resourceOf(services, form));
  // What a grant may do was settled on the consent page.
  body.delete('scope');
  return askProvider(services, 'token', { headers, body });
}

/** OAuth 2.1 §4.1.3 and §7.5.3: a valid replay ends the grant, but someone who has only seen the code must not. */
const isReplay = (grant: Grant, { clientId, form }: ClientRequest) =>
  grant.connectedAt !== null &&
  grant.clientId === clientId &&
  grant.codeChallenge === hash('sha256', form.get('code_verifier') ?? '', 'base64url');

async function spendCode(services: Services, request: ClientRequest) {
  const { db } = services.store;
  const codeHash = sha256(required(request.form, 'code'));
  return withGrantLock(services.store, codeHash, async () => {
    const grant = await db.selectFrom('grants').selectAll().where('codeHash', '=', codeHash).executeTakeFirst();
    if (grant && isReplay(grant, request)) {
      await endGrant(db, grant);
      throw signInAgain('This code was used before, so its connection has ended');
    }
    if (grant?.connectedAt !== null) throw signInAgain('This code is unknown, used or withdrawn');
    const tokens = await issueTokens(services, request).catch((error) => {
      const signedOut = error instanceof OAuthError && error.message.startsWith('session no longer exists');
      throw signedOut ? signInAgain('The person signed out before this code was used') : error;
    });
    await db.updateTable('grants').set({ connectedAt: Date.now() }).where('id', '=', grant.id).execute();
    // Signing out of the studio would otherwise take the assistant's tokens with it.
    for (const table of ['oauthAccessToken', 'oauthRefreshToken'] as const) {
      await db.updateTable(table).set({ sessionId: null }).where('authorizationCodeId', '=', codeHash).execute();
    }
    return tokens;
  });
}

async function refresh(services: Services, request: ClientRequest) {
  const { db } = services.store;
  const token = required(request.form, 'refresh_token');
  const grant = token.startsWith(refreshTokenPrefix) ? await grantOfToken(db, token) : undefined;
  if (!grant) throw signInAgain('This refresh token is unknown, or its connection has ended');
  return withGrantLock(services.store, grant.codeHash, async () => {
    const replayedLate = await db
      .selectFrom('oauthRefreshToken')
      .select('token')
      .where('token', '=', hashOfToken(token, refreshTokenPrefix))
      .where('revoked', '<', new Date(Date.now() - replayGraceSeconds * 1000).toISOString())
      .executeTakeFirst();
    if (!replayedLate) return issueTokens(services, request);
    await endGrant(db, grant);
    throw signInAgain('This refresh token was used before, so its connection has ended');
  });
}

export function exchange(services: Services, request: ClientRequest) {
  const grantType = required(request.form, 'grant_type');
  if (grantType === 'authorization_code') return spendCode(services, request);
  if (grantType === 'refresh_token') return refresh(services, request);
  throw new OAuthError('unsupported_grant_type', 'Use the grant_type authorization_code or refresh_token.');
}

/** RFC 7009. Either token ends its whole grant, and an unknown one is no error. */
export async function revoke(services: Services, request: ClientRequest) {
  const { db } = services.store;
  const grant = await grantOfToken(db, required(request.form, 'token'));
  // Better Auth only authenticates the client: given a spent token, it would end the client's other grants too.
  const body = new URLSearchParams({ ...Object.fromEntries(request.form), token: 'withheld' });
  body.set('token_type_hint', 'refresh_token');
  await askProvider(services, 'revoke', { headers: request.headers, body }).catch((error) => {
    if (!(error instanceof OAuthError) || error.error !== 'invalid_token') throw error;
  });
  if (grant && grant.clientId === request.clientId) await endGrant(db, grant);
  return {};
}
