import { unprintable, usedMetadata } from '../accounts/grants/client-metadata.ts';
import { createRateLimit } from '../accounts/rate-limit.ts';
import { isObject, parseJson } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import type { Services } from '../operations/operation.ts';
import { askProvider, OAuthError } from './provider.ts';

const redirectRule =
  'Send redirect_uris as a list of addresses: https on a public host, http on loopback, or an own scheme with a path, such as myapp://oauth/callback.';

const isPrintable = (address: unknown) => typeof address === 'string' && address.search(unprintable) < 0;

/** RFC 7591. */
export function createRegistration(services: Services, settings: Settings) {
  const rateLimit = createRateLimit(
    services.store.events,
    settings.rateLimit && limits.oauth.registrationsAMinute,
    'Registering',
  );

  return async (body: Buffer, address: string) => {
    await rateLimit(address).catch(({ details }: Refusal) => {
      throw new Refusal('rate_limited', 'Too many clients have registered from here: try again in a minute.', details);
    });
    const client = parseJson(body);
    if (!isObject(client)) throw new OAuthError('invalid_client_metadata', 'Send the client as one JSON object.');
    if (!Array.isArray(client.redirect_uris) || !client.redirect_uris.every(isPrintable)) {
      throw new OAuthError('invalid_redirect_uri', redirectRule);
    }
    return askProvider(services, 'register', { body: usedMetadata(client) }).catch((error) => {
      if (!(error instanceof OAuthError)) throw error;
      if (error.error === 'invalid_redirect_uri') throw new OAuthError(error.error, redirectRule);
      const methods = 'Use the token_endpoint_auth_method none, client_secret_post or client_secret_basic.';
      throw error.message.includes('jwks') ? new OAuthError(error.error, methods) : error;
    });
  };
}
