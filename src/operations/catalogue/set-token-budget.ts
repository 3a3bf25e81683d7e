import { z } from 'zod';
import { findPerson } from '../../accounts/people.ts';
import { budgetOf, setBudget } from '../../edits/budget.ts';
import { wholeNumber } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { budgetView } from '../person-view.ts';

export default defineOperation({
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
    const { id } = await findPerson(store.db, person_id);
    await setBudget(store.db, id, daily_tokens);
    return budgetOf(store.db, id);
  },
});
