import type { Database } from '../store/schema.ts';
import { OAuthError } from './provider.ts';

/** A client's form, with its secret where Better Auth looks for it. */
export interface ClientRequest {
  clientId: string;
  form: URLSearchParams;
  headers: Record<string, string>;
}

/** Many clients send their secret another way than they registered, and either way proves the same. */
export async function readClientRequest(db: Database, body: string, authorization = ''): Promise<ClientRequest> {
  if (body.trimStart().startsWith('{')) {
    throw new OAuthError('invalid_request', 'The body is JSON: send a form (application/x-www-form-urlencoded).');
  }
  const form = new URLSearchParams(body);
  // Otherwise we and Better Auth could each read a different one.
  if ([...form.keys()].some((name) => name !== 'resource' && form.getAll(name).length > 1)) {
    throw new OAuthError('invalid_request', 'A parameter is repeated: send each one once.');
  }

  const basic = Buffer.from(authorization.match(/^basic\s+(\S+)$/i)?.[1] ?? '', 'base64').toString();
  const [basicId, basicSecret] = basic.split(':').map((part) => new URLSearchParams(`part=${part}`).get('part'));
  const clientId = basicId || form.get('client_id') || '';
  const secret = basicSecret || form.get('client_secret');
  if (clientId.includes('\0')) throw new OAuthError('invalid_client', 'This client is unknown: register it.', 401);
  form.set('client_id', clientId);
  form.delete('client_secret');
  if (!secret) return { clientId, form, headers: {} };

  const client = await db
    .selectFrom('oauthClient')
    .select('tokenEndpointAuthMethod')
    .where('clientId', '=', clientId)
    .executeTakeFirst();
  if (client?.tokenEndpointAuthMethod !== 'client_secret_basic') {
    form.set('client_secret', secret);
    return { clientId, form, headers: {} };
  }
  const credentials = btoa([clientId, secret].map(encodeURIComponent).join(':'));
  return { clientId, form, headers: { authorization: `Basic ${credentials}` } };
}
