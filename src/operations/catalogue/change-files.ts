import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import type { Problem } from '../../core/problem.ts';
import { changeFiles } from '../../projects/write.ts';
import { anyText, fields, flag, projectId, text, wholeNumber } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { fitting } from '../paging.ts';
import { newVersion, problem, viewNewVersion } from '../project-view.ts';

const change = fields({
  path: anyText().describe('Such as src/App.tsx.'),
  content: anyText().optional().describe("The file's whole new content."),
  encoding: z.enum(['utf8', 'base64']).optional().describe('base64 for binary content.'),
  find: anyText().optional().describe('Text that occurs exactly once in the file.'),
  replace: anyText().optional().describe('What takes the place of find.'),
  move_to: anyText().optional().describe("The file's new path."),
  delete: flag().optional(),
});

/** Problems may fill a page, and a result has only this much room beside them. */
const fixesCharacters = 2500;

const viewFixes = (fixes: Problem[]) => fitting(fixes, fixesCharacters);

export default defineOperation({
  name: 'change_files',
  title: "Change an app's files",
  description:
    'Writes, patches, moves or deletes files, then builds the app and reports any problems with their lines. Each change is one of {path, content}, {path, find, replace}, {path, move_to} and {path, delete: true}. They apply in order, all or none, and are kept even if the app does not build yet. get_guide describes how apps are written here.',
  route: 'POST /projects/{project_id}/changes',
  input: {
    project_id: projectId,
    changes: z.array(change).min(1).max(limits.changesInCall),
    message: text(limits.messageCharacters).optional().describe('A line for the history.'),
    base_version: wholeNumber(1)
      .optional()
      .describe('The version that was read. If there is a newer one, nothing changes.'),
  },
  output: { ...newVersion, fixes: z.array(problem).describe('What the build corrected in the files by itself.') },
  async run({ project_id, changes, message, base_version }, context) {
    const written = await changeFiles(context, keyOf(context, project_id), {
      changes,
      message,
      baseVersion: base_version,
    });
    return { ...viewNewVersion(context.addresses, written), fixes: viewFixes(written.fixes) };
  },
  async runOnDraft({ changes }, draft) {
    const { problems, fixes } = await draft.change(changes);
    return { working: problems.length === 0, problems: fitting(problems), fixes: viewFixes(fixes) };
  },
});
