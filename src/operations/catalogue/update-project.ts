import { limits } from '../../core/limits.ts';
import { readDomain } from '../../hosting/domains/name.ts';
import { updateProject } from '../../projects/update.ts';
import { projectId, text } from '../arguments.ts';
import { checkAndView, withDomainNote } from '../domain-check.ts';
import { domainNote } from '../domain-view.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { projectName, viewProject } from '../project-view.ts';

export default defineOperation({
  name: 'update_project',
  title: "Change an app's settings",
  description:
    "Changes an app's name, the slug in its address, its custom domain, or the standing notes that the editing model gets with every edit. What is left out stays as it is, and an old address redirects to the new one. A domain is answered with the DNS records to set, and is served once its TXT record is found; sending it again looks for that.",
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
    domain: text(2000).optional().describe('A name that the user owns, such as www.example.com. "" clears it.'),
  },
  output: withDomainNote,
  async run({ project_id, domain: typed, ...settings }, context) {
    const { addresses } = context;
    const domain = typed === undefined ? undefined : readDomain(addresses, typed);
    // A new domain is not looked up: its record cannot be there yet, and resolvers would remember that it is missing.
    const isSentAgain = domain && domain === (await ownProject(context, project_id)).domain;
    const project = await updateProject(context, keyOf(context, project_id), { ...settings, domain });
    if (isSentAgain) return checkAndView(context, project);
    return { project: viewProject(addresses, project), ...(domain && { message: domainNote(addresses, project) }) };
  },
});
