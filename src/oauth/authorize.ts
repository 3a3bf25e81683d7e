import { scopesOf } from '../accounts/grants/scopes.ts';
import { Refusal } from '../core/refusal.ts';
import type { Services } from '../operations/operation.ts';
import { askProvider, OAuthError, resourceOf } from './provider.ts';

const handedOn = ['response_type', 'client_id', 'redirect_uri', 'state', 'code_challenge', 'code_challenge_method'];

const causes: Record<string, string> = {
  invalid_redirect: 'it wants to return to an address that it did not register',
  invalid_target: 'it asks for access to another server',
};

function cannotConnect(error: string, description: string): Refusal {
  return new Refusal(
    'invalid_input',
    `This assistant cannot be connected (${causes[error] ?? (description || error)}): remove Setherion from the assistant and add it again.`,
  );
}

/** Better Auth names its own base path as the issuer. Ours is the origin, where every client looks first. */
export function backToClient({ addresses }: Services, address: unknown): URL {
  const url = new URL(String(address));
  url.searchParams.set('iss', addresses.url);
  return url;
}

type Verdict = { signedQuery: string } | { refusal: Refusal; tellClient?: URL };

/** Has Better Auth judge an authorization request. Nothing is granted here, whatever the person allowed before. */
export async function checkAuthorization(
  services: Services,
  query: URLSearchParams,
  { headers, readOnly = false }: { headers?: Headers; readOnly?: boolean } = {},
): Promise<Verdict> {
  if (!query.get('redirect_uri')) return { refusal: cannotConnect('', 'it gave no redirect_uri') };
  if (/[^\w.~=-]/.test(query.get('code_challenge') ?? ''))
    return { refusal: cannotConnect('', 'its code_challenge is not base64url') };
  const request = new URLSearchParams([...query].filter(([name]) => handedOn.includes(name)));
  request.set('response_mode', 'query');
  request.set('scope', scopesOf(readOnly).join(' '));
  request.set('resource', resourceOf(services, query));
  request.set('prompt', !headers && query.get('prompt') === 'none' ? 'none' : 'consent');
  try {
    const next = String((await askProvider(services, `authorize?${request}`, { headers })).url);
    if (next.startsWith('/consent?')) return { signedQuery: next.slice('/consent?'.length) };
    const { searchParams } = new URL(next, services.addresses.url);
    return {
      refusal: cannotConnect(searchParams.get('error') ?? '', searchParams.get('error_description') ?? ''),
      // Only an answer to a registered address carries the issuer. The others lead to Better Auth's error page.
      tellClient: searchParams.has('iss') ? backToClient(services, next) : undefined,
    };
  } catch (error) {
    if (error instanceof OAuthError) return { refusal: cannotConnect(error.error, error.message) };
    throw error;
  }
}

/** Where the browser goes. The consent page also explains the faults that cannot be sent back to the client. */
export async function authorize(services: Services, query: URLSearchParams): Promise<string> {
  const verdict = await checkAuthorization(services, query);
  return ('refusal' in verdict && verdict.tellClient?.href) || `${services.addresses.url}/consent?${query}`;
}
