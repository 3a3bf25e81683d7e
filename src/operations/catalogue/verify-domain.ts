import { Refusal } from '../../core/refusal.ts';
import { projectId } from '../arguments.ts';
import { checkAndView, withDomainNote } from '../domain-check.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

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
