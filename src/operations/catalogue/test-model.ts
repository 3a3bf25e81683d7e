import { z } from 'zod';
import { noModel } from '../../edits/admit.ts';
import { spendTokens } from '../../edits/budget.ts';
import { readyModel } from '../../edits/model-choice.ts';
import { tryModel } from '../../edits/model-trial.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'test_model',
  title: 'Test the model',
  description: 'Sends each model that edits use one small request, to see that it answers and calls tools.',
  route: 'POST /model/test',
  hints: { openWorld: true },
  only: 'owner',
  input: {},
  output: { results: z.array(z.object({ model: z.string(), works: z.boolean(), message: z.string() })) },
  async run(_, context) {
    const settings = await readyModel(context);
    if (!settings) throw noModel();
    const spend = (tokens: number) => spendTokens(context.store.db, context.caller.userId, tokens);
    const trial = { settings, signal: context.signal(), spend };
    return { results: await Promise.all(settings.models.map((model) => tryModel(trial, model))) };
  },
});
