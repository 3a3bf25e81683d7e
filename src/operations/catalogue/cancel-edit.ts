import { z } from 'zod';
import { findRun } from '../../edits/runs.ts';
import { projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { runId } from '../run-view.ts';

export default defineOperation({
  name: 'cancel_edit',
  title: 'Cancel an edit',
  description: 'Stops a running edit and leaves the app as it was before. An edit that is done already is not undone.',
  route: 'POST /projects/{project_id}/edits/{run_id}/cancel',
  hints: { destructive: true, idempotent: true },
  input: { project_id: projectId, run_id: runId },
  output: { runId: z.string(), cancelled: z.boolean().describe('False if it was done already.'), message: z.string() },
  async run({ project_id, run_id }, context) {
    const { id } = await findRun(context.store.db, await ownProject(context, project_id), run_id);
    const cancelled = await context.runner.cancel(id);
    const message = cancelled
      ? 'The edit has stopped, and the project is as it was.'
      : 'The edit was done already, and edit_status has its result.';
    return { runId: id, cancelled, message };
  },
});
