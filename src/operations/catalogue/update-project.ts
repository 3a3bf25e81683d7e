import { limits } from '../../core/limits.ts';
import { updateProject } from '../../projects/update.ts';
import { projectId, text } from '../arguments.ts';
import { keyOf } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { projectName, projectView, viewProject } from '../project-view.ts';

export default defineOperation({
  name: 'update_project',
  title: "Change an app's settings",
  description:
    "Changes an app's name, the slug in its address, or the standing notes that the editing model gets with every edit. What is left out stays as it is, and an old address redirects to the new one.",
  route: 'PATCH /projects/{project_id}',
  hints: { destructive: true, idempotent: true },
  input: {
    project_id: projectId,
    name: projectName.optional(),
    slug: text(200).optional().describe('The first part of its address: a to z, digits and hyphens.'),
    knowledge: text(limits.knowledgeCharacters)
      // Escaped as JSON, these would take six characters each of the project's one result.
      .refine((notes) => !/[^\P{Cc}\t\r\n]/u.test(notes), 'has a control character: remove it')
      .optional()
      .describe('Standing notes, such as audience, tone and brand colours. "" clears them.'),
  },
  output: { project: projectView },
  async run({ project_id, ...settings }, context) {
    return {
      project: viewProject(context.addresses, await updateProject(context, keyOf(context, project_id), settings)),
    };
  },
});
