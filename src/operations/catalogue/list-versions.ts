import { z } from 'zod';
import { isoTime } from '../../core/time.ts';
import { versionLabel } from '../../hosting/version-label.ts';
import { listVersions } from '../../projects/versions.ts';
import { offset, projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { timestamp } from '../project-view.ts';

const entry = z.object({
  version: z.int(),
  message: z.string(),
  createdAt: timestamp,
  working: z.boolean(),
  published: z.boolean().describe('Whether it is the live one.'),
  previewUrl: z.string().optional().describe('Shows this version, if it builds, to anyone who has the address.'),
});

export default defineOperation({
  name: 'list_versions',
  title: "List an app's history",
  description: "Lists an app's versions, newest first, with what each changed, whether it builds and which is live.",
  route: 'GET /projects/{project_id}/versions',
  input: { project_id: projectId, offset },
  output: { ...paged, versions: z.array(entry) },
  async run({ project_id, offset }, context) {
    const project = await ownProject(context, project_id);
    const previewUrl = (version: number) =>
      context.addresses.appUrl(versionLabel(context.store.secret, project.id, version));
    const versions = (await listVersions(context.store, project, offset, 50)).map((row) => ({
      version: row.version,
      message: row.message,
      createdAt: isoTime(row.createdAt),
      working: row.problems === null,
      published: row.version === project.publishedVersion,
      ...(row.problems === null && { previewUrl: previewUrl(row.version) }),
    }));
    return pageOf('versions', versions, project.version, offset);
  },
});
