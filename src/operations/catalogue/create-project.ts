import { z } from 'zod';
import { createCopy, createFromTemplate } from '../../projects/create.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { projectName, projectView, viewProject } from '../project-view.ts';

export default defineOperation({
  name: 'create_project',
  title: 'Create an app',
  description:
    'Creates an app from the starter (React, TypeScript, Tailwind), or as a copy of another. It has a preview at once and stays unpublished. edit_project or change_files then turns it into what is wanted.',
  route: 'POST /projects',
  input: {
    name: projectName.describe('What the app is called. Its address and page title are made from this.'),
    from_project_id: z.string().optional().describe('An app whose newest files and notes are copied.'),
  },
  output: { project: projectView },
  async run({ name, from_project_id }, context) {
    const project = from_project_id
      ? await createCopy(context, await ownProject(context, from_project_id), name)
      : await createFromTemplate(context, context.caller.userId, name, 'starter');
    return { project: viewProject(context.addresses, project) };
  },
});
