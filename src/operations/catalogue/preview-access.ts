import { z } from 'zod';
import { findWidenings } from '../../backend/access/widening.ts';
import { spaceOf } from '../../backend/definition.ts';
import { requireBuild } from '../../hosting/publish.ts';
import { resolveVersion } from '../../projects/versions.ts';
import { access, accessOf } from '../access-view.ts';
import { projectId, version } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { fitting } from '../paging.ts';

export default defineOperation({
  name: 'preview_access',
  title: 'See what publishing would allow',
  description: "Says who could read and write the live app's data under a version, without publishing it.",
  route: 'GET /projects/{project_id}/access',
  tool: false,
  input: { project_id: projectId, version },
  output: {
    version: z.int(),
    access,
    widenings: z.array(z.string()).describe('If there are any, publishing needs allow_wider_access.'),
  },
  async run({ project_id, version: requested }, context) {
    const { store } = context;
    const project = await ownProject(context, project_id);
    const version = resolveVersion(project, requested);
    await requireBuild(store, project, version);
    const space = await spaceOf(store, project.id, 'live', version);
    const widenings = space ? await findWidenings(store.db, project.id, space.definition) : [];
    return { version, access: await accessOf(space), widenings: fitting(widenings, 12_000) };
  },
});
