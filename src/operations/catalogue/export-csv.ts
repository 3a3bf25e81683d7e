import { z } from 'zod';
import { findCollection, requireSpace, usersName } from '../../transfer/owner-space.ts';
import { projectId } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { collectionName, stage } from '../record-view.ts';

export default defineOperation({
  name: 'export_csv',
  title: 'Export a collection as CSV',
  description: "Gives a link to a CSV file of a collection's records, or of the app's users. The link lasts an hour.",
  route: 'GET /projects/{project_id}/data/{collection}/csv',
  tool: false,
  input: { project_id: projectId, collection: collectionName, stage },
  output: { downloadUrl: z.string() },
  async run({ project_id, collection, stage }, context) {
    const project = await ownProject(context, project_id);
    if (collection === usersName) await requireSpace(context.store, project, stage);
    else await findCollection(context.store, project, stage, collection);
    const name = `${project.slug}-${stage}-${collection}.csv`;
    return { downloadUrl: context.links.sign({ project: keyOf(context, project.id), stage, collection, name }) };
  },
});
