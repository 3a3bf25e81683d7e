import { modelView, viewModel } from '../model-view.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'get_model',
  title: 'Get the model',
  description: 'Says whether edits have a model, and which. It never gives the key.',
  route: 'GET /model',
  tool: false,
  input: {},
  output: modelView,
  run: (_, context) => viewModel(context),
});
