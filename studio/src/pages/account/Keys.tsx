import { KeyRound, Plus } from 'lucide-react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { type Output, useRead, useWrite } from '../../api/operations.ts';
import { ActionDialog } from '../../components/ActionDialog.tsx';
import { CheckboxField, Field } from '../../components/Form.tsx';
import { Empty, List, Row } from '../../components/List.tsx';
import { Loaded } from '../../components/Loaded.tsx';
import { Status } from '../../components/Notice.tsx';
import { Section } from '../../components/Page.tsx';
import { LastUse, Time } from '../../components/Time.tsx';

export function Keys() {
  return (
    <Section title="API keys" description="For scripts, and for assistants that cannot sign in." action={<NewKey />}>
      <Loaded query={useRead('list_keys', {})}>
        {({ keys }) =>
          keys.length > 0 ? (
            <List>
              {keys.map((key) => (
                <Key key={key.id} {...key} />
              ))}
            </List>
          ) : (
            <Empty icon={KeyRound} title="No keys">
              An assistant that signs in needs none.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function NewKey() {
  return (
    <ActionDialog
      trigger={
        <Button variant="outline">
          <Plus /> New key
        </Button>
      }
      title="New API key"
      description="Whoever has the key can work on your apps."
      confirm="Make key"
      action={useWrite('create_key')}
      input={({ name = '', readOnly, days }) => ({
        name,
        read_only: Boolean(readOnly),
        expires_in_days: days ? Number(days) : undefined,
      })}
      reveal={({ secret }) => ({
        title: 'Copy your key now',
        description: 'It is shown only this once.',
        label: 'key',
        text: secret,
      })}
    >
      <Field label="Name" name="name" placeholder="Where you will use it" autoComplete="off" />
      <Field label="Expires after (days)" name="days" type="number" min={1} required={false} placeholder="Never" />
      <CheckboxField label="Read only" name="readOnly" hint="It can look, and change nothing." />
    </ActionDialog>
  );
}

function Key({ id, name, hint, readOnly, lastUsedAt, expiresAt }: Output<'list_keys'>['keys'][number]) {
  const expired = expiresAt && Date.parse(expiresAt) <= Date.now();
  return (
    <Row
      icon={KeyRound}
      title={name}
      badges={
        <>
          {readOnly && <Badge variant="secondary">Read only</Badge>}
          {expired && <Status tone="failure">Expired</Status>}
        </>
      }
      details={
        <>
          <code className="text-xs">{hint}…</code> · <LastUse at={lastUsedAt} />
          {expiresAt && (
            <>
              {' '}
              · {expired ? 'Expired' : 'Expires'} <Time at={expiresAt} />
            </>
          )}
        </>
      }
    >
      <ActionDialog
        trigger={
          <Button variant="outline" size="sm">
            Rename
          </Button>
        }
        title="Rename this key"
        description="The key itself stays the same."
        confirm="Save"
        action={useWrite('rename_key')}
        input={(values) => ({ key_id: id, name: values.name ?? '' })}
      >
        <Field label="Name" name="name" defaultValue={name} autoComplete="off" />
      </ActionDialog>
      <ActionDialog
        trigger={
          <Button variant="outline" size="sm">
            Revoke
          </Button>
        }
        title="Revoke this key?"
        description={
          <>
            <bdi>{name}</bdi> stops working at once. This cannot be undone.
          </>
        }
        confirm="Revoke"
        destructive
        action={useWrite('revoke_key')}
        input={() => ({ key_id: id })}
      />
    </Row>
  );
}
