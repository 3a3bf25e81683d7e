import { restoreVersion } from '../../projects/write.ts';
import { projectId, wholeNumber } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { newVersion, viewNewVersion } from '../project-view.ts';

export default defineOperation({
  name: 'restore_version',
  title: 'Restore an earlier version',
  description:
    "Makes a new version with an earlier version's files, which is how a change is undone. No history is lost, and the live app stays as it is until publish_project.",
  route: 'POST /projects/{project_id}/restore',
  input: { project_id: projectId, version: wholeNumber(1).describe('From list_versions.') },
  output: newVersion,
  async run({ project_id, version }, context) {
    return viewNewVersion(context.addresses, await restoreVersion(context, keyOf(context, project_id), version));
  },
});
