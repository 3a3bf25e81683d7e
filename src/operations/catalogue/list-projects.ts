import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { withThumbnails } from '../../hosting/pictures.ts';
import { listProjects } from '../../projects/find.ts';
import { offset, text } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { projectEntry, thumbnailUrl, viewEntry } from '../project-view.ts';

export default defineOperation({
  name: 'list_projects',
  title: 'List apps',
  description: "Lists this account's apps, newest change first, with their ids and live addresses.",
  route: 'GET /projects',
  input: {
    query: text(limits.queryCharacters).default('').describe('Words in the name. Case and accents do not matter.'),
    offset,
  },
  output: { ...paged, projects: z.array(projectEntry.extend({ thumbnailUrl })) },
  async run({ query, offset }, { store, links, addresses, caller }) {
    const { projects, total } = await listProjects(store.db, caller.userId, query, offset, 50);
    const entries = projects.map((project) => viewEntry(addresses, project));
    return pageOf('projects', await withThumbnails({ store, links }, entries), total, offset);
  },
});
