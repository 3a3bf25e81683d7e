import { z } from 'zod';
import { spaceOf } from '../../backend/definition.ts';
import { publish } from '../../hosting/publish.ts';
import { checkBeforePublishing } from '../../hosting/publish-gate.ts';
import { reachWarning } from '../../hosting/reach.ts';
import { resolveVersion } from '../../projects/versions.ts';
import { access, accessOf } from '../access-view.ts';
import { flag, projectId, version } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

const forced = {
  browser: 'not-run' as const,
  reason: 'The browser check was not run, because force was set.',
  routes: [],
  notChecked: [],
};

export default defineOperation({
  name: 'publish_project',
  title: 'Publish an app',
  description:
    "Makes a version live at the app's public address, for anyone to open. A version that crashes or is blank in a browser is refused, as is one that opens existing records to more people. It is live when this answers. Publishing an older version is the rollback.",
  route: 'POST /projects/{project_id}/publish',
  hints: { idempotent: true, openWorld: true },
  input: {
    project_id: projectId,
    version,
    force: flag().optional().describe('Skips the browser check, and nothing else.'),
    allow_wider_access: flag().optional().describe("The owner's consent to rules wider than the last published ones."),
  },
  output: {
    url: z.string(),
    version: z.int(),
    changed: z.boolean().describe('False if that version was live already.'),
    access,
    checks: z.object({
      browser: z.enum(['passed', 'not-run']),
      reason: z.string().optional().describe('Why the check was not run.'),
      routes: z.array(z.string()).describe('The routes that rendered.'),
      notChecked: z.array(z.object({ path: z.string(), reason: z.string() })),
    }),
    message: z.string().optional().describe('Present when other people cannot reach the address.'),
  },
  async run({ project_id, version: requested, force, allow_wider_access: allowWiderAccess }, context) {
    const before = await ownProject(context, project_id);
    // Settled first, so that a version saved during the check does not go live unchecked.
    const version = resolveVersion(before, requested);
    const checks = force ? forced : await checkBeforePublishing(context, before, version, context.signal());
    const { project, changed } = await publish(context, keyOf(context, project_id), version, {
      allowWiderAccess,
    });
    const access = await accessOf(await spaceOf(context.store, project.id, 'live', version));
    const message = await reachWarning(context.addresses);
    return {
      url: context.addresses.appUrl(project.slug),
      version,
      changed,
      access,
      checks,
      ...(message && { message }),
    };
  },
});
