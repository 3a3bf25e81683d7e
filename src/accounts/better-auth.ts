import { betterAuth } from 'better-auth';
import type { Addresses } from '../core/addresses.ts';
import { limits } from '../core/limits.ts';
import type { Store } from '../store/store.ts';
import { sessionCookie } from './cookie.ts';
import { oauthPlugins } from './grants/plugins.ts';

export type Auth = Awaited<ReturnType<typeof createAuth>>;

/** None of its routes is mounted as it stands: our own routes call the few that we use. */
export async function createAuth(store: Store, addresses: Addresses) {
  // These belong to some other program, and would override the options below: one of them switches telemetry on.
  for (const name of Object.keys(process.env)) if (name.startsWith('BETTER_AUTH_')) delete process.env[name];
  const { name, secure } = sessionCookie(addresses);
  const auth = betterAuth({
    baseURL: addresses.url,
    secret: store.secret,
    database: { db: store.db, type: store.engine },
    // It counts UTF-16 units, of which a character may take two.
    emailAndPassword: { enabled: true, maxPasswordLength: 2 * limits.passwordCharacters.most },
    session: { expiresIn: limits.sessionDays * 86_400, disableSessionRefresh: true },
    logger: { disabled: true },
    // Otherwise a database that is away, or any other fault, would come back as a bare 500.
    onAPIError: { throw: true },
    advanced: {
      // Left on, it would put `__Secure-` before the name.
      useSecureCookies: false,
      cookies: { session_token: { name } },
      defaultCookieAttributes: { secure },
      // Left unsaid, these two depend on NODE_ENV.
      disableOriginCheck: false,
      ipAddress: { disableIpTracking: true },
    },
    // Its limiter goes by headers that anyone can set, and hosted assistants share addresses.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    plugins: oauthPlugins(addresses),
  });
  await auth.$context;
  return auth;
}
