import type { Addresses } from '../core/addresses.ts';
import { Refusal } from '../core/refusal.ts';
import type { Store } from '../store/store.ts';
import type { Auth } from './better-auth.ts';

export interface SignIn {
  /** Why nobody can sign in here, on an installation that works with keys only. */
  unavailable?: string;
  /** Better Auth, loaded when it is first needed: it takes longer to load than the rest of the server. */
  auth(): Promise<Auth>;
}

export function whySignInIsOff({ url }: Pick<Addresses, 'url'>): string | undefined {
  const { protocol, hostname } = new URL(url);
  if (protocol === 'https:' || /(^|\.)localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname)) return undefined;
  return 'Sign-in is off and only API keys work, because passwords would travel unencrypted: give SETHERION_URL an https address.';
}

export function requireSignIn(addresses: Pick<Addresses, 'url'>): void {
  const unavailable = whySignInIsOff(addresses);
  if (unavailable) throw new Refusal('unavailable', unavailable);
}

export function createSignIn(store: Store, addresses: Addresses): SignIn {
  let loading: Promise<Auth> | undefined;
  return {
    unavailable: whySignInIsOff(addresses),
    async auth() {
      requireSignIn(addresses);
      loading ??= import('./better-auth.ts')
        .then(({ createAuth }) => createAuth(store, addresses))
        .catch((error) => {
          loading = undefined;
          throw error;
        });
      return loading;
    },
  };
}
