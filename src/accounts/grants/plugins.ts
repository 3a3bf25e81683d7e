import { mcp } from '@better-auth/mcp';
import type { Addresses } from '../../core/addresses.ts';
import type { Store } from '../../store/store.ts';

export function oauthPlugins(_store: Store, addresses: Addresses) {
  return [mcp({ loginPage: '/sign-in', consentPage: '/consent', resource: addresses.mcpUrl, disableJwtPlugin: true })];
}
