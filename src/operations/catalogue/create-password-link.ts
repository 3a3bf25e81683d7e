import { z } from 'zod';
import { createPasswordLink } from '../../accounts/links.ts';
import { findPerson } from '../../accounts/people.ts';
import { Refusal } from '../../core/refusal.ts';
import { defineOperation } from '../operation.ts';
import { linkView, viewLink } from '../person-view.ts';

export default defineOperation({
  name: 'create_password_link',
  title: 'Make a password link',
  description: 'Makes a link with which another person sets a new password. No mail is sent.',
  route: 'POST /people/{person_id}/password-link',
  only: 'owner',
  input: { person_id: z.string().describe('From list_people.') },
  output: linkView,
  async run({ person_id }, { store, addresses, caller }) {
    // Otherwise a browser that was left signed in could replace the owner's password without knowing it.
    if (person_id === caller.userId) {
      const sentence =
        'This is your own account: change its password on the account page, or run "setherion password-link".';
      throw new Refusal('forbidden', sentence);
    }
    return viewLink(await createPasswordLink(store.db, addresses.url, await findPerson(store.db, person_id)));
  },
});
