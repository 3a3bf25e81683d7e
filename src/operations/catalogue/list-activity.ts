import { z } from 'zod';
import { listActivity } from '../../accounts/activity.ts';
import { limits } from '../../core/limits.ts';
import { isoTime } from '../../core/time.ts';
import { activityCredentials, activityDoors } from '../../store/activity-schema.ts';
import { offset } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { timestamp } from '../project-view.ts';

const entry = z.object({
  id: z.string(),
  at: timestamp,
  action: z.string().describe("The operation's name, or upload_picture, approve_assistant or set_password."),
  title: z.string(),
  door: z.enum(activityDoors),
  credential: z
    .enum(activityCredentials)
    .describe("A token is an assistant's. For an upload link, this is the credential that asked for the link."),
  credentialId: z.string().nullable().describe('As in list_keys or list_connections.'),
  credentialName: z.string().nullable().describe("The key's or the assistant's, at the time."),
  projectId: z.string().nullable(),
  projectName: z.string().nullable(),
  version: z.int().nullable(),
  collection: z.string().nullable(),
  subjectId: z.string().nullable().describe('The key, connection or person that was changed.'),
  requestId: z.string().nullable().describe("Finds the request in the server's log."),
});

export default defineOperation({
  name: 'list_activity',
  title: "List the account's activity",
  description: `Lists which credential changed what in the account, newest first, for the last ${limits.activityDays} days.`,
  route: 'GET /activity',
  tool: false,
  input: { offset },
  output: { ...paged, keptDays: z.int(), activity: z.array(entry) },
  async run({ offset }, { store, caller }) {
    const { total, entries } = await listActivity(store.db, caller.userId, offset, 50);
    const shown = entries.map(({ userId: _, microseconds, ...row }) => ({
      ...row,
      at: isoTime(Math.floor(microseconds / 1000)),
    }));
    return { keptDays: limits.activityDays, ...pageOf('activity', shown, total, offset) };
  },
});
