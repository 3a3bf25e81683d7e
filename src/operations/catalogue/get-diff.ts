import { z } from 'zod';
import { diffOf } from '../../projects/diff.ts';
import { resolveVersion } from '../../projects/versions.ts';
import { offset, projectId, version, wholeNumber } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOfText } from '../paging.ts';

export default defineOperation({
  name: 'get_diff',
  title: 'Compare two versions',
  description: 'Gives a unified diff between two versions of an app: by default, what the newest one changed.',
  route: 'GET /projects/{project_id}/diff',
  input: {
    project_id: projectId,
    from: wholeNumber(0).optional().describe('Defaults to the version before `to`. 0 is no files at all.'),
    to: version,
    offset,
  },
  output: { from: z.int(), to: z.int(), ...paged, diff: z.string() },
  async run({ project_id, offset, ...versions }, context) {
    const project = await ownProject(context, project_id);
    const to = resolveVersion(project, versions.to);
    const from = versions.from ?? to - 1;
    const { text, ...position } = pageOfText(await diffOf(context.store, project, from, to), offset);
    return { from, to, ...position, diff: text };
  },
});
