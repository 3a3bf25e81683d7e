import { scopesOf } from '../accounts/grants/scopes.ts';
import type { Addresses } from '../core/addresses.ts';

export const endpoints = {
  authorize: '/oauth/authorize',
  token: '/oauth/token',
  register: '/oauth/register',
  revoke: '/oauth/revoke',
} as const;

/** RFC 9728. */
export function resourceMetadata({ url, mcpUrl }: Addresses) {
  return {
    resource: mcpUrl,
    resource_name: 'Setherion',
    authorization_servers: [url],
    bearer_methods_supported: ['header'],
    scopes_supported: ['read', 'write'],
  };
}

/** RFC 8414. Better Auth's own document lists endpoints that we do not mount. */
export function serverMetadata({ url }: Addresses) {
  const clientAuthentication = ['none', 'client_secret_basic', 'client_secret_post'];
  return {
    issuer: url,
    authorization_endpoint: url + endpoints.authorize,
    token_endpoint: url + endpoints.token,
    registration_endpoint: url + endpoints.register,
    revocation_endpoint: url + endpoints.revoke,
    scopes_supported: scopesOf(false),
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: clientAuthentication,
    revocation_endpoint_auth_methods_supported: clientAuthentication,
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: true,
  };
}
