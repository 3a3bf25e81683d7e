import { z } from 'zod';
import { resolveVersion } from '../../projects/versions.ts';
import { backendNeed } from '../../transfer/export.ts';
import { flag, projectId, version } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'export_project',
  title: 'Export an app',
  description:
    "Gives a link to a zip of all an app's files, .env included: an ordinary Vite project that builds without Setherion. An app with a backend still needs this server, at backendUrl. The link lasts an hour.",
  route: 'GET /projects/{project_id}/export',
  input: {
    project_id: projectId,
    version,
    include_data: flag().optional().describe('Adds the records, uploads and users, without passwords.'),
  },
  output: {
    downloadUrl: z.string(),
    version: z.int(),
    backendUrl: z.string().optional(),
    message: z.string().optional(),
  },
  async run({ project_id, version: requested, include_data: withData }, context) {
    const project = await ownProject(context, project_id);
    const version = resolveVersion(project, requested);
    const name = `${project.slug}.zip`;
    const downloadUrl = context.links.sign({ project: keyOf(context, project.id), version, name, withData });
    return { downloadUrl, version, ...(await backendNeed(context, project, version)) };
  },
});
