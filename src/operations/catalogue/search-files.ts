import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { searchFiles } from '../../projects/search.ts';
import { filledText, offset, projectId } from '../arguments.ts';
import { visibleFiles } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';

export default defineOperation({
  name: 'search_files',
  title: "Search an app's files",
  description: "Finds the lines in an app's newest files that contain a text.",
  route: 'GET /projects/{project_id}/search',
  input: {
    project_id: projectId,
    query: filledText(limits.queryCharacters).describe('Plain text, not a pattern. Case does not matter.'),
    offset,
  },
  output: { ...paged, matches: z.array(z.object({ path: z.string(), line: z.int(), text: z.string() })) },
  async run({ project_id, query, offset }, context) {
    const { matches, total } = await searchFiles(await visibleFiles(context, project_id), query, offset, 100);
    return pageOf('matches', matches, total, offset);
  },
});
