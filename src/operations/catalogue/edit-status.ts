import { limits } from '../../core/limits.ts';
import { waitForRun } from '../../edits/follow.ts';
import { findRun } from '../../edits/runs.ts';
import { projectId, seconds } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { runId, runView, viewRun } from '../run-view.ts';

export default defineOperation({
  name: 'edit_status',
  title: 'Follow an edit',
  description:
    'Tells how an edit from edit_project stands. Its status is "running" or "done", and once it is done the answer is the same as edit_project\'s.',
  route: 'GET /projects/{project_id}/edits/{run_id}',
  input: {
    project_id: projectId,
    run_id: runId,
    wait: seconds().default(0).describe(`Seconds to wait for it to be done, up to ${limits.statusWaitSeconds}.`),
  },
  output: runView,
  answersWithRun: true,
  async run({ project_id, run_id, wait }, context) {
    const { store, addresses } = context;
    const { id } = await findRun(store.db, await ownProject(context, project_id), run_id);
    const run = await waitForRun(store, id, Math.min(wait, limits.statusWaitSeconds), context.signal());
    return viewRun(addresses, await ownProject(context, project_id), run);
  },
});
