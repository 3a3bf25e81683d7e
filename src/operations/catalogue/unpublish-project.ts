import { z } from 'zod';
import { unpublish } from '../../hosting/publish.ts';
import { projectId } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'unpublish_project',
  title: 'Take an app offline',
  description: "Takes an app's public address offline. Its files, history, preview and address are kept.",
  route: 'DELETE /projects/{project_id}/publish',
  hints: { destructive: true, idempotent: true },
  input: { project_id: projectId },
  output: { changed: z.boolean().describe('False if it was not published.') },
  run: ({ project_id }, context) => unpublish(context.store, keyOf(context, project_id)),
});
