import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { listProjects } from '../../projects/find.ts';
import { offset, text } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { projectEntry, viewEntry } from '../project-view.ts';

export default defineOperation({
  name: 'list_projects',
  title: 'List apps',
  description: "Lists this account's apps, newest change first, with their ids and live addresses.",
  route: 'GET /projects',
  input: {
    query: text(limits.queryCharacters).default('').describe('Words in the name. Case and accents do not matter.'),
    offset,
  },
  output: { ...paged, projects: z.array(projectEntry) },
  async run({ query, offset }, { store, addresses, caller }) {
    const { projects, total } = await listProjects(store.db, caller.userId, query, offset, 50);
    return pageOf(
      'projects',
      projects.map((project) => viewEntry(addresses, project)),
      total,
      offset,
    );
  },
});
