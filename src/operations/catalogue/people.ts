import { z } from 'zod';
import * as links from '../../accounts/links.ts';
import * as people from '../../accounts/people.ts';
import { Refusal } from '../../core/refusal.ts';
import { budgetOf, setBudget } from '../../edits/budget.ts';
import { anyText, wholeNumber } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { isoTime, timestamp } from '../project-view.ts';

const budgetView = {
  dailyTokens: z.int().describe('What their edits may use in a UTC day.'),
  tokensToday: z.int(),
};

const personView = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(['owner', 'member']),
  createdAt: timestamp,
  hasPassword: z.boolean(),
  ...budgetView,
});

const linkView = { url: z.string().describe('Works once.'), expiresAt: timestamp };
const viewLink = ({ url, expiresAt }: { url: string; expiresAt: number }) => ({ url, expiresAt: isoTime(expiresAt) });

export const listPeople = defineOperation({
  name: 'list_people',
  title: 'List people',
  description: 'Lists every account, oldest first, with its token budget and its use today.',
  route: 'GET /people',
  only: 'owner',
  input: {},
  output: { people: z.array(personView) },
  async run(_, { store }) {
    const views = (await people.listPeople(store.db)).map(async ({ id, email, role, createdAt, passwordHash }) => {
      const person = {
        id,
        email,
        role,
        createdAt: new Date(createdAt).toISOString(),
        hasPassword: passwordHash !== null,
      };
      return { ...person, ...(await budgetOf(store.db, id)) };
    });
    return { people: await Promise.all(views) };
  },
});

export const setTokenBudget = defineOperation({
  name: 'set_token_budget',
  title: 'Set a token budget',
  description: "Sets the model tokens that an account's edits may use in a UTC day. It holds at once.",
  route: 'PATCH /people/{person_id}/budget',
  hints: { idempotent: true },
  only: 'owner',
  input: {
    person_id: z.string().describe('From list_people.'),
    daily_tokens: wholeNumber(0).describe('0 allows no edits by the model.'),
  },
  output: budgetView,
  async run({ person_id, daily_tokens }, { store }) {
    const { id } = await people.findPerson(store.db, person_id);
    await setBudget(store.db, id, daily_tokens);
    return budgetOf(store.db, id);
  },
});

export const invitePerson = defineOperation({
  name: 'invite_person',
  title: 'Invite a person',
  description: 'Makes a link with which one person makes an account. No mail is sent.',
  route: 'POST /invitations',
  only: 'owner',
  input: { email: anyText().optional().describe('Without it, whoever opens the link gives their own.') },
  output: linkView,
  run: async ({ email }, { store, addresses }) =>
    viewLink(await links.createInvitation(store.db, addresses.url, email)),
});

export const createPasswordLink = defineOperation({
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
    return viewLink(
      await links.createPasswordLink(store.db, addresses.url, await people.findPerson(store.db, person_id)),
    );
  },
});
