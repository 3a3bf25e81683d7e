import { unprintable, usedMetadata } from '../accounts/grants/client-metadata.ts';
import { createRateLimit } from '../accounts/rate-limit.ts';
import { isObject, parseJson } from '../core/http.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import type { Services } from '../operations/operation.ts';
import { askProvider, OAuthError } from './provider.ts';

/** Generous, because all the users of a hosted assistant, or everyone behind a proxy, come from one address. */
const registrationsPerMinute = 300;

const isPrintable = (address: unknown) => typeof address === 'string' && address.search(unprintable) < 0;

/** RFC 7591. */
export function createRegistration(services: Services, settings: Settings) {
  const rateLimit = createRateLimit(settings.rateLimit === 0 ? 0 : registrationsPerMinute);

  return async (body: Buffer, remoteAddress = '') => {
    await rateLimit(remoteAddress).catch(({ details }: Refusal) => {
      throw new Refusal('rate_limited', 'Too many clients have registered from here: try again in a minute.', details);
    });
    const client = parseJson(body);
    if (!isObject(client)) throw new OAuthError('invalid_client_metadata', 'Send the client as one JSON object.');
    if (!Array.isArray(client.redirect_uris) || !client.redirect_uris.every(isPrintable)) {
      throw new OAuthError('invalid_redirect_uri', 'Send redirect_uris as a list of addresses.');
    }
    return askProvider(services, 'register', { body: usedMetadata(client) });
  };
}
