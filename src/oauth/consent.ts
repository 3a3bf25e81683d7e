import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { recordActivity } from '../accounts/activity.ts';
import { unnamedClient } from '../accounts/grants/connections.ts';
import { asksReadOnly } from '../accounts/grants/scopes.ts';
import { callerOfSession, sessionHeaders } from '../accounts/sessions.ts';
import { readBody } from '../core/http.ts';
import { isObject, parseJson } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { sha256 } from '../core/tree.ts';
import type { Services } from '../operations/operation.ts';
import { backToClient, checkAuthorization } from './authorize.ts';
import { askProvider } from './provider.ts';

async function signedInPerson(services: Services, incoming: IncomingMessage): Promise<string> {
  const caller = await callerOfSession(services, incoming);
  if (!caller) throw new Refusal('unauthorized', 'You are not signed in on this page: sign in and try again.');
  return caller.userId;
}

async function signedRequest(services: Services, query: URLSearchParams, headers: Headers, readOnly?: boolean) {
  const verdict = await checkAuthorization(services, query, { headers, readOnly });
  if ('refusal' in verdict) throw verdict.refusal;
  return verdict.signedQuery;
}

/** What the consent page shows. */
export async function describeRequest(services: Services, incoming: IncomingMessage, query: URLSearchParams) {
  await signedInPerson(services, incoming);
  const request = new URLSearchParams(await signedRequest(services, query, sessionHeaders(incoming)));
  const { clientId, name, clientDiscoveryId } = await services.store.db
    .selectFrom('oauthClient')
    .select(['clientId', 'name', 'clientDiscoveryId'])
    .where('clientId', '=', request.get('client_id'))
    .executeTakeFirstOrThrow();
  return {
    client: { name: name ?? unnamedClient, documentHost: clientDiscoveryId ? new URL(clientId).host : null },
    returnsTo: request.get('redirect_uri'),
    asksReadOnly: asksReadOnly(query.get('scope')),
  };
}

/** Takes the person's answer. Allowing makes a grant, which the code in the address then opens. */
export async function answerRequest(services: Services, incoming: IncomingMessage, query: URLSearchParams) {
  const userId = await signedInPerson(services, incoming);
  const answer = parseJson(await readBody(incoming, 1024));
  if (!isObject(answer) || typeof answer.accept !== 'boolean' || typeof (answer.read_only ?? false) !== 'boolean') {
    throw new Refusal(
      'invalid_input',
      'The answer is unclear: send accept, and read_only if wanted, as true or false.',
    );
  }
  const { accept } = answer;
  const readOnly = answer.read_only === true || asksReadOnly(query.get('scope'));
  const headers = sessionHeaders(incoming);
  const signedQuery = await signedRequest(services, query, headers, readOnly);
  const { url } = await askProvider(services, 'consent', { headers, body: { accept, oauth_query: signedQuery } });
  const redirect = backToClient(services, url);
  const code = redirect.searchParams.get('code');
  if (accept && code) {
    const id = randomUUID();
    await services.store.db
      .insertInto('grants')
      .values({
        id,
        codeHash: sha256(code),
        codeChallenge: String(query.get('code_challenge')),
        userId,
        clientId: String(query.get('client_id')),
        readOnly: Number(readOnly),
        createdAt: Date.now(),
      })
      .execute();
    const approval = { action: 'approve_assistant', title: 'Approve an assistant', subjectId: id };
    await recordActivity(services.store.db, { ...approval, userId, door: 'rest', credential: 'session' });
  }
  return { redirectUrl: redirect.href };
}
