import type { ModelSettings } from '../core/model-settings.ts';

export function describeModel(model: ModelSettings | undefined): string {
  return model
    ? `Edits use ${model.models.join(', then ')} (${model.provider}).`
    : 'No model is set, so assistants write the code themselves: set SETHERION_MODEL to let edit_project do it.';
}
