import { z } from 'zod';
import { isoTime } from '../../core/time.ts';
import { listTrash, trashMilliseconds } from '../../projects/trash.ts';
import { offset } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { timestamp } from '../project-view.ts';

export default defineOperation({
  name: 'list_trash',
  title: 'List deleted apps',
  description: 'Lists the deleted apps that can still be restored, newest first.',
  route: 'GET /trash',
  tool: false,
  input: { offset },
  output: {
    ...paged,
    projects: z.array(z.object({ id: z.string(), name: z.string(), deletedAt: timestamp, keptUntil: timestamp })),
  },
  async run({ offset }, { store, caller }) {
    const { projects, total } = await listTrash(store, caller.userId, offset, 50);
    const entries = projects.map(({ id, name, deletedAt }) => {
      return { id, name, deletedAt: isoTime(deletedAt), keptUntil: isoTime(deletedAt + trashMilliseconds) };
    });
    return pageOf('projects', entries, total, offset);
  },
});
