import { KeyRound, Plus, Shield, ShieldOff, UsersRound } from 'lucide-react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { useAction } from '../../../api/actions.ts';
import { call, type Output, useWrite } from '../../../api/operations.ts';
import { inStudiosTerms } from '../../../api/wording.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { CheckboxField, EmailField, type Values } from '../../../components/Form.tsx';
import { Empty } from '../../../components/List.tsx';
import { IconButton } from '../IconButton.tsx';
import { Toolbar } from '../tab.tsx';
import { ExportCsv } from './Csv.tsx';
import { addedColumn, type Column, PagedTable } from './PagedTable.tsx';
import type { Place } from './values.ts';

const columns: Column[] = [
  { name: 'Email', cell: ({ email }) => <bdi>{String(email)}</bdi> },
  {
    name: 'Role',
    cell: ({ role }) => (
      <Badge variant={role === 'admin' ? 'default' : 'secondary'}>{role === 'admin' ? 'Admin' : 'User'}</Badge>
    ),
  },
  addedColumn,
];

const revealLink = ({ user, passwordUrl = '', message = '' }: Output<'update_app_user'>) => ({
  title: 'Send them this link',
  description: `With it, ${user.email} sets a password. It works once, and no email is sent. ${inStudiosTerms(message)}`,
  label: 'password link',
  text: passwordUrl,
});

export function Users({ place }: { place: Place }) {
  const add = useAction(async ({ email = '', admin }: Values) => {
    const result = await call('update_app_user', { ...place, email, role: admin ? 'admin' : undefined });
    if (result.passwordUrl) return result;
    const { user } = result;
    throw new Error(
      `${user.email} was here already, and has the role ${user.role}: reset their password for a new link.`,
    );
  });
  return (
    <>
      <Toolbar>
        <h2 className="mr-auto text-sm font-medium">Users</h2>
        <ExportCsv place={place} collection="users" />
        <ActionDialog
          trigger={
            <Button size="sm" className="h-8">
              <Plus /> Add user
            </Button>
          }
          title="Add user"
          description={`They can sign in to the ${place.stage} app only, not to this studio.`}
          confirm="Add"
          action={add}
          input={(values) => values}
          reveal={revealLink}
        >
          <EmailField autoComplete="off" />
          <CheckboxField label="Admin" name="admin" hint="An admin passes every access rule except “nobody”." />
        </ActionDialog>
      </Toolbar>
      <PagedTable
        place={place}
        collection="users"
        columns={columns}
        empty={
          <Empty icon={UsersRound} title="No users yet">
            People who sign up in the app show here. Add yourself to be its admin.
          </Empty>
        }
        actions={({ email, role }) => <UserActions place={place} email={String(email)} admin={role === 'admin'} />}
      />
    </>
  );
}

function UserActions({ place, email, admin }: { place: Place; email: string; admin: boolean }) {
  const verb = admin ? 'Remove admin role' : 'Make admin';
  return (
    <>
      <ActionDialog
        trigger={<IconButton label={verb}>{admin ? <ShieldOff /> : <Shield />}</IconButton>}
        title={`${verb}?`}
        description={
          admin
            ? `${email} becomes an ordinary user.`
            : `${email} will be able to read and change other people's records. Sign-up does not verify emails: unless you know who signed up with this one, reset its password first.`
        }
        confirm={verb}
        action={useWrite('update_app_user')}
        input={() => ({ ...place, email, role: admin ? ('user' as const) : ('admin' as const) })}
      />
      <ActionDialog
        trigger={
          <IconButton label="Reset password">
            <KeyRound />
          </IconButton>
        }
        title="Reset password?"
        description={`${email} is signed out everywhere, and their password stops working. You get a link for them.`}
        confirm="Reset"
        destructive
        action={useWrite('update_app_user')}
        input={() => ({ ...place, email, reset: true })}
        reveal={revealLink}
      />
    </>
  );
}
