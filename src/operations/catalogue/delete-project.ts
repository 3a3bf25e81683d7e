import { z } from 'zod';
import { limits } from '../../core/limits.ts';
import { moveToTrash } from '../../projects/trash.ts';
import { projectId } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'delete_project',
  title: 'Delete an app',
  description: `Takes an app and its preview offline and moves it to the trash, from which its owner can restore it for ${limits.trashDays} days.`,
  route: 'DELETE /projects/{project_id}',
  hints: { destructive: true, idempotent: true },
  input: { project_id: projectId },
  output: { message: z.string() },
  async run({ project_id }, context) {
    await moveToTrash(context.store, keyOf(context, project_id));
    return { message: `The app is offline, and can be restored from the trash for ${limits.trashDays} days.` };
  },
});
