import { z } from 'zod';
import { publish } from '../../hosting/publish.ts';
import { reachWarning } from '../../hosting/reach.ts';
import { projectId, version } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'publish_project',
  title: 'Publish an app',
  description:
    "Makes a version live at the app's public address, for anyone to open. It is live when this answers. Publishing an older version is the rollback.",
  route: 'POST /projects/{project_id}/publish',
  hints: { idempotent: true, openWorld: true },
  input: { project_id: projectId, version },
  output: {
    url: z.string(),
    version: z.int(),
    changed: z.boolean().describe('False if that version was live already.'),
    message: z.string().optional().describe('Present when other people cannot reach the address.'),
  },
  async run({ project_id, version: requested }, context) {
    const { project, version, changed } = await publish(context.store, keyOf(context, project_id), requested);
    const message = await reachWarning(context.addresses);
    return { url: context.addresses.appUrl(project.slug), version, changed, ...(message && { message }) };
  },
});
