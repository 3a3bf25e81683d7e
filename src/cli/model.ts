import type { ChosenModel } from '../edits/model-choice.ts';

export function describeModel(model: ChosenModel | undefined): string {
  if (!model) {
    return "No model is set, so assistants write the code themselves: choose one on the studio's Model page, or set SETHERION_MODEL, to let edit_project do it.";
  }
  return model.keyLost
    ? "The model's key was saved under another secret: enter it again on the studio's Model page."
    : `Edits use ${model.models.join(', then ')} (${model.provider}).`;
}
