import { useQuery } from '@tanstack/react-query';
import { Link, useLocation } from 'react-router';
import { request } from '../api/request.ts';
import { useSessionChange } from '../api/session.ts';
import { EmailField, Form, NewPasswordField, Submit } from '../components/Form.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Doorway } from '../layouts/Doorway.tsx';

const wording = {
  setup: {
    title: 'Welcome to Setherion',
    description: 'Choose how you will sign in as the owner of this server.',
    confirm: 'Create account',
  },
  invitation: {
    title: 'You are invited',
    description: 'Create an account to build apps here with your AI assistant.',
    confirm: 'Create account',
  },
  reset: {
    title: 'Choose a new password',
    description: 'It takes the place of your old one.',
    confirm: 'Save password',
  },
};

type LinkFacts = { kind: keyof typeof wording; email: string | null };

/** The token is in the fragment, which reaches no log and no link preview. */
export function OneTimeLink() {
  const token = useLocation().hash.slice(1);
  const link = useQuery({
    queryKey: ['link', token],
    queryFn: () => request<LinkFacts>('POST', '/api/session/link', { token }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const action = useSessionChange('/link/use', '/');
  const { title, description } = link.data
    ? wording[link.data.kind]
    : { title: link.error ? 'This link did not work' : 'Checking your link', description: undefined };

  return (
    <Doorway
      title={title}
      description={description}
      footer={
        link.error && (
          <Link to="/sign-in" className="link">
            Go to sign-in
          </Link>
        )
      }
    >
      <Loaded query={link}>
        {({ kind, email }) => (
          <Form
            key={token}
            action={action}
            onSubmit={(values) =>
              action.mutate({ token, email: email ? undefined : values.email, password: values.password })
            }
            buttons={<Submit action={action}>{wording[kind].confirm}</Submit>}
          >
            {email ? (
              <EmailField value={email} readOnly className="border-border bg-muted" />
            ) : (
              <EmailField autoFocus />
            )}
            <NewPasswordField />
          </Form>
        )}
      </Loaded>
    </Doorway>
  );
}
