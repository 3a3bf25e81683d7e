import { betterAuth } from 'better-auth';
import type { Addresses } from '../core/addresses.ts';
import type { Store } from '../store/store.ts';
import { oauthPlugins } from './grants/plugins.ts';

export type Auth = Awaited<ReturnType<typeof createAuth>>;

/** None of its routes is mounted as it stands: our own routes call the few that we use. */
export async function createAuth(store: Store, addresses: Addresses) {
  const auth = betterAuth({
    baseURL: addresses.url,
    secret: store.secret,
    database: { db: store.db, type: store.engine },
    emailAndPassword: { enabled: true },
    // Its limiter goes by headers that anyone can set, and hosted assistants share addresses.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    plugins: oauthPlugins(store, addresses),
  });
  await auth.$context;
  return auth;
}
