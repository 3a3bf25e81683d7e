import { z } from 'zod';
import { findOwner } from '../../accounts/people.ts';
import { limits } from '../../core/limits.ts';
import { modelProviders } from '../../core/model-settings.ts';
import { modelAddress, modelKey } from '../../core/settings.ts';
import { noModel } from '../../edits/admit.ts';
import { spendTokens, useByDay } from '../../edits/budget.ts';
import * as choice from '../../edits/model-choice.ts';
import { tryModel } from '../../edits/model-trial.ts';
import { filledText, text } from '../arguments.ts';
import { type Context, defineOperation } from '../operation.ts';

const modelView = {
  ready: z.boolean().describe('Whether edit_project has a model.'),
  models: z.array(z.string()).describe('In order of preference.'),
  source: z.enum(['environment', 'saved']).optional().describe('This and the rest are for the owner only.'),
  provider: z.enum(modelProviders).optional(),
  url: z.string().optional(),
  hasKey: z.boolean().optional(),
  keyLost: z.boolean().optional().describe("The key cannot be read, since the installation's secret has changed."),
};

async function viewModel(context: Context) {
  const model = await choice.chosenModel(context);
  if (!model) return { ready: false, models: [] };
  const { models, source, provider, url, key, keyLost } = model;
  const isOwner = (await findOwner(context.store.db)).id === context.caller.userId;
  return { ready: !keyLost, models, ...(isOwner && { source, provider, url, hasKey: Boolean(key), keyLost }) };
}

export const getModel = defineOperation({
  name: 'get_model',
  title: 'Get the model',
  description: 'Says whether edits have a model, and which. It never gives the key.',
  route: 'GET /model',
  tool: false,
  input: {},
  output: modelView,
  run: (_, context) => viewModel(context),
});

const setting = (parse: (text: string) => string | undefined, expected: string) =>
  text(limits.model.settingCharacters)
    .trim()
    .refine((value) => !value || parse(value), `must be ${expected}`)
    .transform((value) => parse(value) ?? '')
    .optional();

export const saveModel = defineOperation({
  name: 'save_model',
  title: 'Save the model',
  description: 'Sets the model that edits use, at once. It is refused while the environment sets one.',
  route: 'POST /model',
  hints: { idempotent: true },
  only: 'owner',
  input: {
    provider: z.enum(modelProviders),
    models: z.array(filledText(limits.model.idCharacters).trim()).min(1).max(limits.model.ids),
    url: setting(modelAddress, 'an address such as http://localhost:11434/v1').describe(
      "The base address. Without it, the provider's own.",
    ),
    key: setting(modelKey, 'one line of plain ASCII').describe(
      'Stored encrypted. Without it the saved key stays, if the provider and address do. Empty removes it.',
    ),
  },
  output: modelView,
  async run({ provider, models, url, key }, context) {
    await choice.saveModel(context, { provider, models: [...new Set(models)], url: url || undefined, key });
    return viewModel(context);
  },
});

export const removeModel = defineOperation({
  name: 'remove_model',
  title: 'Remove the model',
  description: 'Forgets the saved model and its key.',
  route: 'DELETE /model',
  hints: { destructive: true, idempotent: true },
  only: 'owner',
  input: {},
  output: {},
  async run(_, context) {
    await choice.removeModel(context);
    return {};
  },
});

export const testModel = defineOperation({
  name: 'test_model',
  title: 'Test the model',
  description: 'Sends each model that edits use one small request, to see that it answers and calls tools.',
  route: 'POST /model/test',
  hints: { openWorld: true },
  only: 'owner',
  input: {},
  output: { results: z.array(z.object({ model: z.string(), works: z.boolean(), message: z.string() })) },
  async run(_, context) {
    const settings = await choice.readyModel(context);
    if (!settings) throw noModel();
    const spend = (tokens: number) => spendTokens(context.store.db, context.caller.userId, tokens);
    const trial = { settings, signal: context.signal(), spend };
    return { results: await Promise.all(settings.models.map((model) => tryModel(trial, model))) };
  },
});

export const getModelUsage = defineOperation({
  name: 'get_model_usage',
  title: "Get the model's usage",
  description: 'Gives the tokens that all accounts used on each of the last 30 UTC days, oldest first.',
  route: 'GET /model/usage',
  only: 'owner',
  input: {},
  output: { days: z.array(z.object({ day: z.string(), tokens: z.int() })) },
  run: async (_, { store }) => ({ days: await useByDay(store.db, 30) }),
});
