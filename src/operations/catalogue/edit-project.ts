import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { checkAttachments } from '../../edits/attachments.ts';
import { waitForRun } from '../../edits/follow.ts';
import { anyText, fields, filledText, projectId, seconds, text } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { runView, viewRun } from '../run-view.ts';

const picture = fields({
  name: filledText(limits.pathCharacters).describe("The file's name."),
  content: anyText().describe('Base64.'),
  use: z
    .enum(['look', 'asset'])
    .default('look')
    .describe('look: the model sees it. asset: it also lands in public/ with the edit.'),
});

const elementField = text(limits.elementFieldCharacters).default('');

const element = fields({
  tag: filledText(limits.nameCharacters),
  text: elementField,
  selector: elementField,
  classes: elementField.describe('Its class attribute.'),
  path: elementField.describe("The page's address, such as /menu."),
});

export default defineOperation({
  name: 'edit_project',
  title: 'Edit an app by instruction',
  description:
    'Has the server\'s model change an app as described in plain words, or answer a question about it. The edit becomes one new version that builds, or changes nothing. It shows in the preview, and is not live until publish_project. It can take minutes: if the answer has status "running", the edit goes on by itself and edit_status follows it.',
  route: 'POST /projects/{project_id}/edits',
  hints: { openWorld: true },
  input: {
    project_id: projectId,
    prompt: filledText(limits.instructionCharacters).describe(
      'What to build or change. The model sees the app and its notes, but not this conversation.',
    ),
    model: text(200)
      .optional()
      .describe("One of the server's model ids. The default, auto, takes the first that is up."),
    pictures: z.array(picture).max(limits.picturesInEdit).optional(),
    element: element.optional().describe('The element of the preview that the instruction is about.'),
    wait: seconds()
      .optional()
      .describe('Seconds to wait for the result, if less than the default of about four minutes.'),
  },
  tool: { rename: { instruction: 'prompt' }, omit: ['model', 'pictures', 'element'] },
  output: runView,
  answersWithRun: true,
  async run({ project_id, prompt, model, pictures = [], element, wait = Infinity }, context) {
    const { runner, store, addresses, idempotencyKey } = context;
    const request = {
      prompt,
      model: model || 'auto',
      attachments: checkAttachments(pictures, element),
      idempotencyKey,
      mayBeResent: context.door === 'mcp',
    };
    const admission = await runner.start(keyOf(context, project_id), request);
    const run = await waitForRun(store, admission.run.id, Math.min(wait, context.editWaitSeconds), context.signal());
    const view = viewRun(addresses, await ownProject(context, project_id), run);
    if (admission.as !== 'replayed') return view;
    const note = 'This instruction was applied moments ago, and this is its result: reword it to apply it twice.';
    return { ...view, replayed: true as const, message: `${note} ${view.message ?? ''}`.trim() };
  },
});
