import type { IncomingMessage } from 'node:http';
import { limits } from '../../core/limits.ts';
import { refuseWhileEditing } from '../../projects/lock.ts';
import { importAsVersion } from '../../transfer/import.ts';
import { withUpload } from '../../transfer/upload.ts';
import { flag, projectId, text, wholeNumber } from '../arguments.ts';
import { importView, viewImport } from '../import-view.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'import_version',
  title: "Import an app's next version",
  description: "Makes the files of the zip in the body an app's next version.",
  route: 'POST /projects/{project_id}/import',
  tool: false,
  takesFile: 'application/zip',
  hints: { idempotent: true },
  input: {
    project_id: projectId,
    message: text(limits.messageCharacters).optional().describe('A line for the history.'),
    base_version: wholeNumber(1).optional().describe('If there is a newer version than this, nothing changes.'),
    changes_only: flag()
      .optional()
      .describe('Other files stay, but for those that the zip lists in .setherion-remove.json, a JSON array of paths.'),
  },
  output: importView,
  async run({ project_id, message, base_version, changes_only }, context) {
    await refuseWhileEditing(context.store.db, await ownProject(context, project_id));
    const options = { message, baseVersion: base_version, changesOnly: changes_only };
    return withUpload(context.upload as IncomingMessage, async (entries) =>
      viewImport(context, await importAsVersion(context, keyOf(context, project_id), entries, options)),
    );
  },
});
