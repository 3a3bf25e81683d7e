import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { modelProviders } from '../../core/model-settings.ts';
import { modelAddress, modelKey } from '../../core/settings.ts';
import { saveModel } from '../../edits/model-choice.ts';
import { filledText, text } from '../arguments.ts';
import { modelView, viewModel } from '../model-view.ts';
import { defineOperation } from '../operation.ts';

const setting = (parse: (text: string) => string | undefined, expected: string) =>
  text(limits.model.settingCharacters)
    .trim()
    .refine((value) => !value || parse(value), `must be ${expected}`)
    .transform((value) => parse(value) ?? '')
    .optional();

export default defineOperation({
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
    await saveModel(context, { provider, models: [...new Set(models)], url: url || undefined, key });
    return viewModel(context);
  },
});
