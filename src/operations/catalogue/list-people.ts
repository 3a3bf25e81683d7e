import { z } from 'zod';
import { listPeople } from '../../accounts/people.ts';
import { budgetOf } from '../../edits/budget.ts';
import { defineOperation } from '../operation.ts';
import { budgetView } from '../person-view.ts';
import { timestamp } from '../project-view.ts';

const personView = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(['owner', 'member']),
  createdAt: timestamp,
  hasPassword: z.boolean(),
  ...budgetView,
});

export default defineOperation({
  name: 'list_people',
  title: 'List people',
  description: 'Lists every account, oldest first, with its token budget and its use today.',
  route: 'GET /people',
  only: 'owner',
  input: {},
  output: { people: z.array(personView) },
  async run(_, { store }) {
    const views = (await listPeople(store.db)).map(async ({ id, email, role, createdAt, passwordHash }) => {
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
