import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { sortedEntries } from '../../core/tree.ts';
import { refuseWhileEditing } from '../../projects/lock.ts';
import { filesOf, resolveVersion } from '../../projects/versions.ts';
import { type Imported, importAsProject, importAsVersion } from '../../transfer/import.ts';
import { withUpload } from '../../transfer/upload.ts';
import { flag, offset, projectId, text, version, wholeNumber } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { type Context, defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { newVersion, projectName, viewNewVersion } from '../project-view.ts';

const output = {
  projectId: z.string(),
  ...newVersion,
  changed: z.boolean().describe('False if the files were the same, so that no version was made.'),
  notes: z.array(z.string()).describe('What is worth knowing about the app, and is not a problem.'),
};

const view = ({ addresses }: Context, imported: Imported) => ({
  projectId: imported.project.id,
  ...viewNewVersion(addresses, imported),
  changed: imported.changed,
  notes: imported.notes,
});

export const importProject = defineOperation({
  name: 'import_project',
  title: 'Import an app',
  description:
    'Makes a new app from the zip in the body, less its wrapping folder, node_modules, .git and build output.',
  route: 'POST /imports',
  tool: false,
  takesFile: 'application/zip',
  input: { name: projectName.optional().describe("Defaults to the wrapping folder's.") },
  output,
  run: ({ name }, context) =>
    withUpload(context.upload as IncomingMessage, async (entries) =>
      view(context, await importAsProject(context, context.caller.userId, entries, name)),
    ),
});

export const importVersion = defineOperation({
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
  output,
  async run({ project_id, message, base_version, changes_only }, context) {
    await refuseWhileEditing(context.store.db, await ownProject(context, project_id));
    const options = { message, baseVersion: base_version, changesOnly: changes_only };
    return withUpload(context.upload as IncomingMessage, async (entries) =>
      view(context, await importAsVersion(context, keyOf(context, project_id), entries, options)),
    );
  },
});

export const listHashes = defineOperation({
  name: 'list_hashes',
  title: "List the hashes of an app's files",
  description: "Gives each file's SHA-256, from which a client can tell what to send or fetch.",
  route: 'GET /projects/{project_id}/hashes',
  tool: false,
  input: { project_id: projectId, version, offset },
  output: { version: z.int(), ...paged, files: z.array(z.object({ path: z.string(), hash: z.string() })) },
  async run({ project_id, version: requested, offset }, context) {
    const project = await ownProject(context, project_id);
    const version = resolveVersion(project, requested);
    const { tree } = await filesOf(context.store, project, version);
    const files = sortedEntries(tree)
      .slice(offset, offset + 500)
      .map(([path, { hash }]) => ({ path, hash }));
    return { version, ...pageOf('files', files, tree.size, offset) };
  },
});
