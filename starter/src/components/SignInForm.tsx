import { type SyntheticEvent, useState } from 'react';
import { signIn, signUp } from '../lib/backend';

// Plain elements, so that it also works in an app that has no components/ui.
const label = 'grid gap-1.5 text-sm font-medium';
const input = 'h-11 w-full rounded-md border border-input bg-card px-3 text-base font-normal';

/** Signs a person in, or up. `useUser` then gives the user. */
export function SignInForm({ allowSignUp = true, onDone }: { allowSignUp?: boolean; onDone?: () => void }) {
  const [isNew, setIsNew] = useState(false);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState('');

  function submit(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setBusy(true);
    setError('');
    (isNew ? signUp : signIn)(String(form.get('email')), String(form.get('password')))
      .then(
        () => onDone?.(),
        (refusal: Error) => setError(refusal.message),
      )
      .finally(() => setBusy(false));
  }

  function switchWay() {
    setIsNew(!isNew);
    setError('');
  }

  return (
    <form onSubmit={submit} className="mx-auto grid w-full max-w-sm gap-4">
      <label className={label}>
        Email
        <input name="email" type="email" autoComplete="email" required className={input} />
      </label>
      <label className={label}>
        Password
        <input
          name="password"
          type="password"
          autoComplete={isNew ? 'new-password' : 'current-password'}
          required
          className={input}
        />
      </label>
      {error && (
        <p role="alert" className="text-sm text-destructive">
          {error}
        </p>
      )}
      <button
        type="submit"
        disabled={busy}
        className="h-11 rounded-md bg-primary font-medium text-primary-foreground hover:opacity-90 disabled:opacity-50"
      >
        {isNew ? 'Create account' : 'Sign in'}
      </button>
      {allowSignUp && (
        <button type="button" onClick={switchWay} className="py-1 text-sm text-muted-foreground underline">
          {isNew ? 'I already have an account' : 'New here? Sign up'}
        </button>
      )}
    </form>
  );
}
