import { cimd } from '@better-auth/cimd';
import { mcp } from '@better-auth/mcp';
import type { Addresses } from '../../core/addresses.ts';
import { sha256 } from '../../core/tree.ts';
import { fetchClientDocument } from './client-document.ts';
import { scopesOf } from './scopes.ts';
import { accessTokenPrefix, refreshTokenPrefix, replayGraceSeconds } from './tokens.ts';

export function oauthPlugins(addresses: Addresses) {
  return [
    mcp({
      loginPage: '/consent',
      consentPage: '/consent',
      resource: addresses.mcpUrl,
      // There is one resource, and a registration should outlive a change of the installation's address.
      enforcePerClientResources: false,
      scopes: scopesOf(false),
      grantTypes: ['authorization_code', 'refresh_token'],
      // A JWT would outlive its revocation.
      disableJwtPlugin: true,
      prefix: { opaqueAccessToken: accessTokenPrefix, refreshToken: refreshTokenPrefix },
      storeTokens: { hash: (token) => sha256(token) },
      // Longer than our own grace, so that we meet a late replay first: it would end all of the client's grants.
      refreshTokenReuseInterval: 2 * replayGraceSeconds,
      allowDynamicClientRegistration: true,
      allowUnauthenticatedClientRegistration: true,
      clientRegistrationDefaultApplicationType: 'infer',
    }),
    cimd({ fetchClientMetadataResource: fetchClientDocument }),
  ];
}
