import { z } from 'zod';
import { sortedEntries } from '../../core/tree.ts';
import { offset, projectId, version } from '../arguments.ts';
import { visibleFiles } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';

export default defineOperation({
  name: 'list_files',
  title: "List an app's files",
  description: "Lists an app's source files in path order, with their sizes.",
  route: 'GET /projects/{project_id}/files',
  input: { project_id: projectId, version, offset },
  output: { ...paged, files: z.array(z.object({ path: z.string(), bytes: z.int() })) },
  async run({ project_id, version, offset }, context) {
    const { tree } = await visibleFiles(context, project_id, version);
    const files = sortedEntries(tree).slice(offset, offset + 500);
    return pageOf(
      'files',
      files.map(([path, { bytes }]) => ({ path, bytes })),
      tree.size,
      offset,
    );
  },
});
