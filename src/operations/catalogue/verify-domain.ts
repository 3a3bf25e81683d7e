import { z } from 'zod';
import { Refusal } from '../../core/refusal.ts';
import { checkDomain } from '../../hosting/domains/verify.ts';
import type { Project } from '../../store/schema.ts';
import { projectId } from '../arguments.ts';
import { domainNote } from '../domain-view.ts';
import { ownProject } from '../lookup.ts';
import { type Context, defineOperation } from '../operation.ts';
import { projectView, viewProject } from '../project-view.ts';

export const withDomainNote = {
  project: projectView,
  message: z.string().optional().describe('Where the domain stands, and the next step.'),
};

/** Looks for the project's TXT record, unless it was found before. */
export async function checkAndView(context: Context, before: Project) {
  const finding = before.domain && !before.domainVerifiedAt ? await checkDomain(context, before.domain) : undefined;
  const project = finding ? await ownProject(context, before.id) : before;
  return { project: viewProject(context.addresses, project), message: domainNote(context.addresses, project, finding) };
}

export default defineOperation({
  name: 'verify_domain',
  title: "Check an app's domain",
  description:
    "Looks in DNS for the TXT record that proves an app's custom domain. If it is not found, the domain stays unverified and the message says why.",
  route: 'POST /projects/{project_id}/domain/verify',
  hints: { idempotent: true, openWorld: true },
  tool: false,
  input: { project_id: projectId },
  output: withDomainNote,
  async run({ project_id }, context) {
    const project = await ownProject(context, project_id);
    if (!project.domain) throw new Refusal('conflict', 'This app has no domain: give it one with update_project.');
    return checkAndView(context, project);
  },
});
