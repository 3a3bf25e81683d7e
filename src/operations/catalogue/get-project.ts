import { z } from 'zod';
import { withThumbnails } from '../../hosting/pictures.ts';
import { problemsOf } from '../../projects/versions.ts';
import { projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { fitting } from '../paging.ts';
import { problem, projectView, thumbnailUrl, viewProject } from '../project-view.ts';

export default defineOperation({
  name: 'get_project',
  title: 'Get an app',
  description:
    "Gives one app's addresses, its newest and published versions, its standing notes, and whether it builds, with the problems if it does not.",
  route: 'GET /projects/{project_id}',
  input: { project_id: projectId },
  output: { project: projectView.extend({ thumbnailUrl }), problems: z.array(problem).optional() },
  async run({ project_id }, context) {
    const stored = await ownProject(context, project_id);
    const view = viewProject(context.addresses, stored);
    const [project = view] = await withThumbnails(context, [view]);
    return project.working
      ? { project }
      : { project, problems: fitting(await problemsOf(context.store, stored), 12_000) };
  },
});
