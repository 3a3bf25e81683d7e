import { Plus, UserRound } from 'lucide-react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { type Output, useRead, useWrite } from '../api/operations.ts';
import { ActionDialog } from '../components/ActionDialog.tsx';
import { EmailField, Field } from '../components/Form.tsx';
import { List, Row } from '../components/List.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Status } from '../components/Notice.tsx';
import { Page } from '../components/Page.tsx';
import { formatMoment, Time } from '../components/Time.tsx';

const revealLink = ({ url, expiresAt }: Output<'invite_person'>) => ({
  title: 'Send them this link',
  description: `It works once, until ${formatMoment(expiresAt)}. It is not shown again.`,
  label: 'link',
  text: url,
});

export function People() {
  const list = useRead('list_people', {});
  return (
    <Page
      title="People"
      description="Everyone with an account here. Each has apps of their own."
      action={list.data && <Invite />}
    >
      <Loaded query={list}>
        {({ people }) => (
          <List>
            {people.map((person) => (
              <Person key={person.id} {...person} />
            ))}
          </List>
        )}
      </Loaded>
    </Page>
  );
}

function Invite() {
  return (
    <ActionDialog
      trigger={
        <Button>
          <Plus /> Invite someone
        </Button>
      }
      title="Invite someone"
      description="You get a link to send them. Setherion sends no email."
      confirm="Make link"
      action={useWrite('invite_person')}
      input={({ email }) => ({ email: email?.trim() || undefined })}
      reveal={revealLink}
    >
      <EmailField required={false} autoComplete="off" hint="Leave it empty to let them choose." />
    </ActionDialog>
  );
}

type PersonView = Output<'list_people'>['people'][number];

function Budget({ id, email, dailyTokens }: PersonView) {
  return (
    <ActionDialog
      trigger={
        <Button variant="outline" size="sm">
          Change budget
        </Button>
      }
      title="Change the token budget"
      description={`What the edits of ${email} may use. The count starts again at 00:00 UTC.`}
      confirm="Save budget"
      action={useWrite('set_token_budget')}
      input={({ tokens }) => ({ person_id: id, daily_tokens: Number(tokens) })}
    >
      <Field
        label="Tokens a day"
        name="tokens"
        type="number"
        min={0}
        defaultValue={dailyTokens}
        hint="0 allows no edits by the model."
      />
    </ActionDialog>
  );
}

function Person(person: PersonView) {
  const { id, email, role, createdAt, hasPassword, tokensToday, dailyTokens } = person;
  return (
    <Row
      icon={UserRound}
      title={email}
      badges={
        <>
          {role === 'owner' && <Badge variant="secondary">Owner</Badge>}
          {!hasPassword && <Status tone="warning">No password yet</Status>}
        </>
      }
      details={
        <>
          Added <Time at={createdAt} /> · {tokensToday.toLocaleString()} of {dailyTokens.toLocaleString()} tokens used
          today
        </>
      }
    >
      <Budget {...person} />
      {role !== 'owner' && (
        <ActionDialog
          trigger={
            <Button variant="outline" size="sm">
              Reset password
            </Button>
          }
          title="Make a reset link?"
          description={`Whoever opens it chooses a new password for ${email}.`}
          confirm="Make link"
          action={useWrite('create_password_link')}
          input={() => ({ person_id: id })}
          reveal={revealLink}
        />
      )}
    </Row>
  );
}
