import { z } from 'zod';
import { changeRecords } from '../../backend/records/write.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { findCollection, projectOwner } from '../../transfer/owner-space.ts';
import { fields, flag, projectId, text } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { anyFields, collectionName, stage, unusedNote } from '../record-view.ts';

const change = fields({
  create: anyFields.optional().describe("A new record's fields."),
  id: text(limits.nameCharacters).optional(),
  update: anyFields.optional().describe('The fields to set; null clears one.'),
  delete: flag().optional(),
});

/** Some models fill in every field, with `{}` for those of the other forms. */
const isBlank = (values = {}) => Object.keys(values).length === 0;

function readChange({ create, id, update, delete: remove }: z.output<typeof change>, index: number) {
  const isUndecided = create && update && isBlank(create) && isBlank(update);
  if (create && !id && isBlank(update) && !remove && !isUndecided) return { create };
  if (id && update && isBlank(create) && !remove && !isUndecided) return { id, update };
  if (id && remove && isBlank(create) && isBlank(update)) return { id, delete: true as const };
  throw new Refusal(
    'invalid_input',
    `The argument changes[${index}] is none of {create}, {id, update} and {id, delete: true}: make it one of them.`,
  );
}

export default defineOperation({
  name: 'change_records',
  title: "Change an app's records",
  description:
    'Creates, updates and deletes records in a collection, all or none, whatever its access rules. Each change is {create}, {id, update} or {id, delete: true}. Records have no history, so this cannot be undone.',
  route: 'POST /projects/{project_id}/data/{collection}',
  hints: { destructive: true },
  input: {
    project_id: projectId,
    collection: collectionName,
    stage,
    changes: z.array(change).min(1).max(limits.changesInCall),
  },
  output: { ids: z.array(z.string()).describe('One for each change.'), message: z.string().optional() },
  async run({ project_id, collection, stage, changes }, context) {
    const project = await ownProject(context, project_id);
    const owned = await findCollection(context.store, project, stage, collection);
    const records = await changeRecords(owned.space, projectOwner, collection, changes.map(readChange)).catch(
      (error) => {
        if (!(error instanceof Refusal) || error.details.index === undefined) throw error;
        const sentence = `Nothing was changed, because of changes[${error.details.index}]. ${error.message}`;
        throw new Refusal(error.code, sentence);
      },
    );
    return { ids: records.map(({ id }) => id), message: unusedNote(project, stage, owned) };
  },
});
