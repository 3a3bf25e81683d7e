import { z } from 'zod';
import { checkDomain } from '../hosting/domains/verify.ts';
import type { Project } from '../store/schema.ts';
import { domainNote } from './domain-view.ts';
import { ownProject } from './lookup.ts';
import type { Context } from './operation.ts';
import { projectView, viewProject } from './project-view.ts';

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
