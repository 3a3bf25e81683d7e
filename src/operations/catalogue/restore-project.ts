import { takeFromTrash } from '../../projects/trash.ts';
import { projectId } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { projectView, viewProject } from '../project-view.ts';

export default defineOperation({
  name: 'restore_project',
  title: 'Restore a deleted app',
  description: 'Takes an app out of the trash with all its versions. It comes back unpublished.',
  route: 'POST /trash/{project_id}/restore',
  tool: false,
  input: { project_id: projectId },
  output: { project: projectView },
  async run({ project_id }, context) {
    return { project: viewProject(context.addresses, await takeFromTrash(context.store, keyOf(context, project_id))) };
  },
});
