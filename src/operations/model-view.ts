import { z } from 'zod';
import { findOwner } from '../accounts/people.ts';
import { modelProviders } from '../core/model-settings.ts';
import { chosenModel } from '../edits/model-choice.ts';
import type { Context } from './operation.ts';

export const modelView = {
  ready: z.boolean().describe('Whether edit_project has a model.'),
  models: z.array(z.string()).describe('In order of preference.'),
  source: z.enum(['environment', 'saved']).optional().describe('This and the rest are for the owner only.'),
  provider: z.enum(modelProviders).optional(),
  url: z.string().optional(),
  hasKey: z.boolean().optional(),
  keyLost: z.boolean().optional().describe("The key cannot be read, since the installation's secret has changed."),
};

export async function viewModel(context: Context) {
  const model = await chosenModel(context);
  if (!model) return { ready: false, models: [] };
  const { models, source, provider, url, key, keyLost } = model;
  const isOwner = (await findOwner(context.store.db)).id === context.caller.userId;
  return { ready: !keyLost, models, ...(isOwner && { source, provider, url, hasKey: Boolean(key), keyLost }) };
}
