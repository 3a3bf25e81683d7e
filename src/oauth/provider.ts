import { isObject } from '../core/json.ts';
import type { Services } from '../operations/operation.ts';

/** A refusal in OAuth's own words. */
export class OAuthError extends Error {
  readonly error: string;
  readonly status: number;

  constructor(error: string, description: string, status = 400) {
    super(description);
    this.error = error;
    this.status = status;
  }
}

/** Calls one of Better Auth's OAuth endpoints. It sees only the headers given here, never the caller's own. */
export async function askProvider(
  { signIn, addresses }: Services,
  endpoint: string,
  { headers, body }: { headers?: Headers | Record<string, string>; body?: URLSearchParams | object } = {},
): Promise<Record<string, unknown>> {
  const auth = await signIn.auth();
  const isForm = body instanceof URLSearchParams;
  const sent = new Headers(headers);
  sent.set('accept', 'application/json');
  sent.set('origin', addresses.url);
  if (body) sent.set('content-type', isForm ? 'application/x-www-form-urlencoded' : 'application/json');
  const response = await auth.handler(
    new Request(`${(await auth.$context).baseURL}/oauth2/${endpoint}`, {
      method: body ? 'POST' : 'GET',
      headers: sent,
      body: isForm ? body.toString() : JSON.stringify(body),
    }),
  );
  const text = await response.text();
  if (response.status >= 500) throw new Error(`Better Auth answered ${response.status}: ${text}`);
  const parsed: unknown = text ? JSON.parse(text) : null;
  const answer = isObject(parsed) ? parsed : {};
  if (response.ok) return answer;
  const { error = 'invalid_request', error_description: description = answer.message ?? error } = answer;
  throw new OAuthError(String(error), String(description), response.status);
}

/** The `resource` to hand on: ours if the client named none or spelled it loosely, else the stranger, to be refused. */
export function resourceOf({ addresses: { url, mcpUrl } }: Services, parameters: URLSearchParams): string {
  const isOurs = (resource: string) => [mcpUrl, url].includes(URL.parse(resource)?.href.replace(/\/+$/, '') ?? '');
  return parameters.getAll('resource').find((resource) => resource && !isOurs(resource)) ?? mcpUrl;
}
