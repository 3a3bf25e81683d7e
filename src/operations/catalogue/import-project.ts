import type { IncomingMessage } from 'node:http';
import { importAsProject } from '../../transfer/import.ts';
import { withUpload } from '../../transfer/upload.ts';
import { importView, viewImport } from '../import-view.ts';
import { defineOperation } from '../operation.ts';
import { projectName } from '../project-view.ts';

export default defineOperation({
  name: 'import_project',
  title: 'Import an app',
  description:
    'Makes a new app from the zip in the body, less its wrapping folder, node_modules, .git and build output.',
  route: 'POST /imports',
  tool: false,
  takesFile: 'application/zip',
  input: { name: projectName.optional().describe("Defaults to the wrapping folder's.") },
  output: importView,
  run: ({ name }, context) =>
    withUpload(context.upload as IncomingMessage, async (entries) =>
      viewImport(context, await importAsProject(context, context.caller.userId, entries, name)),
    ),
});
