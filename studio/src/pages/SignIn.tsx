import { useState } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { useSession, useSessionChange } from '../api/session.ts';
import { EmailField, Field, Form, NewPasswordField, Submit } from '../components/Form.tsx';
import { Notice } from '../components/Notice.tsx';
import { Doorway } from '../layouts/Doorway.tsx';

/** Anyone can write a link to this page, so only a path on this origin is followed. */
function ownPath(next: string | null): string {
  const url = URL.parse(next ?? '/', location.origin);
  return url?.href.startsWith(`${location.origin}/`) && !url.pathname.startsWith('//')
    ? url.pathname + url.search
    : '/';
}

export function SignIn() {
  const { account, signup, unavailable } = useSession();
  const next = ownPath(useSearchParams()[0].get('next'));
  const [joining, setJoining] = useState(false);
  const action = useSessionChange(joining ? '/sign-up' : '/sign-in', next);
  if (account) return <Navigate to={next} replace />;
  if (unavailable) {
    return (
      <Doorway title="Sign-in is not available">
        <Notice tone="warning">{unavailable}</Notice>
      </Doorway>
    );
  }

  function switchForm() {
    setJoining(!joining);
    action.reset();
  }

  return (
    <Doorway
      title={joining ? 'Create your account' : 'Sign in'}
      description={
        next.startsWith('/consent')
          ? 'An assistant asks to connect. You decide on the next page.'
          : `Your apps at ${location.host}.`
      }
      footer={
        !joining && (
          <>
            {signup === 'open' ? 'Lost your password?' : 'Lost your password, or new here?'} Ask the owner of this
            server for a link. If that is you, run <code className="whitespace-nowrap">setherion password-link</code>.
          </>
        )
      }
    >
      <Form
        action={action}
        onSubmit={(values) => action.mutate(values)}
        buttons={<Submit action={action}>{joining ? 'Create account' : 'Sign in'}</Submit>}
      >
        <EmailField autoFocus />
        {joining ? (
          <NewPasswordField />
        ) : (
          <Field label="Password" name="password" type="password" autoComplete="current-password" />
        )}
      </Form>
      {signup === 'open' && (
        <button type="button" className="link self-center text-sm" onClick={switchForm}>
          {joining ? 'I have an account' : 'Create an account'}
        </button>
      )}
    </Doorway>
  );
}
