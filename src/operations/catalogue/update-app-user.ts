import { z } from 'zod';
import { updateAppUser } from '../../backend/users/users.ts';
import { requireSpace } from '../../transfer/owner-space.ts';
import { flag, projectId, text } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { timestamp } from '../project-view.ts';
import { stage } from '../record-view.ts';

const role = z.enum(['user', 'admin']);

export default defineOperation({
  name: 'update_app_user',
  title: "Add or change an app's user",
  description:
    "Sets the role of one of an app's own users, adding them if the email is new. This is the only way to make an admin, and it works before the first publish too. A new or reset user gets a one-time passwordUrl; no email is sent.",
  route: 'POST /projects/{project_id}/users',
  hints: { destructive: true },
  input: {
    project_id: projectId,
    email: text(254),
    stage,
    role: role.optional().describe('If left out, it stays as it is, or is user.'),
    reset: flag().optional().describe('Ends their password and signs them out everywhere.'),
  },
  output: {
    user: z.object({ id: z.string(), email: z.string(), role, createdAt: timestamp }),
    passwordUrl: z.string().optional(),
    message: z.string().optional(),
  },
  async run({ project_id, stage, ...change }, context) {
    const project = await ownProject(context, project_id);
    const { space, inUse } = await requireSpace(context.store, project, stage);
    const { user, passwordPath, warning } = await updateAppUser(space, change);
    const appUrl = context.addresses.appUrl(stage === 'live' ? project.slug : project.previewLabel);
    const waiting = passwordPath && !inUse && `The link opens once the ${stage} app is up, with its backend.json.`;
    const message = [warning, waiting].filter(Boolean).join(' ') || undefined;
    return { user, passwordUrl: passwordPath && appUrl + passwordPath, message };
  },
});
