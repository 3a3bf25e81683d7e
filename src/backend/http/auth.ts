import { throttleGuess } from '../../accounts/guesses.ts';
import { normalizeEmail } from '../../accounts/people.ts';
import { Refusal } from '../../core/refusal.ts';
import { viewUser } from '../users/rows.ts';
import { changePassword, setPasswordByLink, signIn, signOut, signUp } from '../users/sign-in.ts';
import { readTexts } from './body.ts';
import { type Call, ok } from './call.ts';
import type { Rates } from './rates.ts';
import { resetPage } from './reset-page.ts';

function signedIn({ bearer }: Call) {
  if (!bearer) throw new Refusal('unauthorized', 'You are not signed in: sign in, then try again.');
  return bearer;
}

async function readCredentials({ request }: Call) {
  const { email, password } = await readTexts(request, 'email', 'password');
  return { email: normalizeEmail(email), password };
}

export function createAuthRoutes(rates: Rates) {
  return {
    'auth/sign-up': {
      async POST(call: Call) {
        await rates.signUp(call.address);
        return ok(await signUp(call.space, await readCredentials(call)));
      },
    },
    'auth/sign-in': {
      async POST(call: Call) {
        const credentials = await readCredentials(call);
        const account = `${call.space.projectId} ${call.space.stage} ${credentials.email}`;
        return ok(await throttleGuess(call.space.store, account, call.address, () => signIn(call.space, credentials)));
      },
    },
    'auth/me': { GET: (call: Call) => ok({ user: viewUser(signedIn(call)) }) },
    'auth/sign-out': {
      async POST({ space, bearer }: Call) {
        if (bearer) await signOut(space, bearer);
        return ok();
      },
    },
    'auth/password': {
      async POST(call: Call) {
        const bearer = signedIn(call);
        const { currentPassword, password } = await readTexts(call.request, 'currentPassword', 'password');
        // Counted by id, apart from sign-in, so that a stranger's guesses at the email do not stand in the way.
        const change = () => changePassword(call.space, bearer, currentPassword, password);
        return ok(await throttleGuess(call.space.store, bearer.id, call.address, change));
      },
    },
    'auth/reset': {
      GET: resetPage,
      async POST({ space, request }: Call) {
        const { token, password } = await readTexts(request, 'token', 'password');
        return ok(await setPasswordByLink(space, token, password));
      },
    },
  };
}
