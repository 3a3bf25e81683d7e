import { z } from 'zod';
import { listRecords } from '../../backend/records/read.ts';
import { listAppUsers } from '../../backend/users/users.ts';
import { accessRules, fieldTypes } from '../../core/backend.ts';
import { findSpace, ownedCollections, projectOwner } from '../../transfer/owner-space.ts';
import { projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { stage } from '../record-view.ts';

const rule = z.enum(accessRules);

const field = z.object({
  name: z.string(),
  type: z.enum(fieldTypes),
  ...z
    .object({
      required: z.boolean(),
      unique: z.boolean(),
      default: z.unknown(),
      write: z.literal('admin'),
      options: z.array(z.string()),
      collection: z.string(),
      min: z.number(),
      max: z.number(),
    })
    .partial().shape,
});

const entry = z.object({
  name: z.string(),
  fields: z.array(field),
  access: z.object({ read: rule, create: rule, update: rule, delete: rule }),
  records: z.int(),
  inUse: z.boolean().describe("Whether the stage's app has it now. A removed one is listed while it has records."),
});

export default defineOperation({
  name: 'list_collections',
  title: "List an app's collections",
  description: "Gives each collection's fields, access rules and number of records, and the number of users.",
  route: 'GET /projects/{project_id}/data',
  tool: false,
  input: { project_id: projectId, stage },
  output: {
    collections: z.array(entry),
    users: z.int(),
    signUp: z.enum(['open', 'closed']).nullable().describe('Null if the app has never had a backend.'),
  },
  async run({ project_id, stage }, context) {
    const project = await ownProject(context, project_id);
    const latest = (await findSpace(context.store, project, stage))?.space;
    if (!latest) return { collections: [], users: 0, signUp: null };

    const collections: z.output<typeof entry>[] = [];
    for await (const { space, collection, inUse, removed } of ownedCollections(context.store, project, stage)) {
      const { name, access } = collection;
      const { total = 0 } = await listRecords(space, projectOwner, name, { limit: 1, total: true });
      const fields = [...collection.fields].map(([name, declared]) => ({ name, ...declared }));
      if (total > 0 || !removed) {
        collections.push({ name, fields, access, records: total, inUse });
      }
    }
    return { collections, users: (await listAppUsers(latest, 0, 0)).total, signUp: latest.definition.signUp };
  },
});
