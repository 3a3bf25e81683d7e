import { z } from 'zod';
import { sortedEntries } from '../../core/tree.ts';
import { filesOf, resolveVersion } from '../../projects/versions.ts';
import { offset, projectId, version } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';

export default defineOperation({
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
