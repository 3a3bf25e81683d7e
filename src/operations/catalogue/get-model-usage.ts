import { z } from 'zod';
import { useByDay } from '../../edits/budget.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'get_model_usage',
  title: "Get the model's usage",
  description: 'Gives the tokens that all accounts used on each of the last 30 UTC days, oldest first.',
  route: 'GET /model/usage',
  only: 'owner',
  input: {},
  output: { days: z.array(z.object({ day: z.string(), tokens: z.int() })) },
  run: async (_, { store }) => ({ days: await useByDay(store.db, 30) }),
});
