import { z } from 'zod';
import { resolveVersion } from '../../projects/versions.ts';
import { projectId, version } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'export_project',
  title: 'Export an app',
  description:
    "Gives a link to a zip of all an app's files, .env included: an ordinary Vite project that builds without Setherion. The link lasts an hour.",
  route: 'GET /projects/{project_id}/export',
  input: { project_id: projectId, version },
  output: { downloadUrl: z.string(), version: z.int() },
  async run({ project_id, version: requested }, context) {
    const project = await ownProject(context, project_id);
    const version = resolveVersion(project, requested);
    const name = `${project.slug}.zip`;
    return { downloadUrl: context.links.sign({ project: keyOf(context, project.id), version, name }), version };
  },
});
