import { removeModel } from '../../edits/model-choice.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'remove_model',
  title: 'Remove the model',
  description: 'Forgets the saved model and its key.',
  route: 'DELETE /model',
  hints: { destructive: true, idempotent: true },
  only: 'owner',
  input: {},
  output: {},
  async run(_, context) {
    await removeModel(context);
    return {};
  },
});
