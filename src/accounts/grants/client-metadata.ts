/** Characters that could hide or reorder the text around them, or that a database cannot store. */
export const unprintable = /[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;

const longestName = 100;

/**
 * The fields of a registration or a client document that have a use here. The rest are dropped rather than judged,
 * so that no client is turned away over a scope, a logo or an application type, and none can name an address to fetch.
 */
export function usedMetadata(client: Record<string, unknown>) {
  const { client_name: name, token_endpoint_auth_methods_supported: methods } = client;
  const shownName = typeof name === 'string' ? [...name.replace(unprintable, ' ').trim()] : [];
  const offersNone = Array.isArray(methods) && methods.includes('none');
  return {
    client_name: shownName.slice(0, longestName).join('') || undefined,
    redirect_uris: client.redirect_uris,
    grant_types: client.grant_types ?? ['authorization_code', 'refresh_token'],
    token_endpoint_auth_method: offersNone ? 'none' : (client.token_endpoint_auth_method ?? undefined),
  };
}
