import { createInvitation } from '../../accounts/links.ts';
import { anyText } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { linkView, viewLink } from '../person-view.ts';

export default defineOperation({
  name: 'invite_person',
  title: 'Invite a person',
  description: 'Makes a link with which one person makes an account. No mail is sent.',
  route: 'POST /invitations',
  only: 'owner',
  input: { email: anyText().optional().describe('Without it, whoever opens the link gives their own.') },
  output: linkView,
  run: async ({ email }, { store, addresses }) => viewLink(await createInvitation(store.db, addresses.url, email)),
});
