import { z } from 'zod';
import { type Addresses, domainLabel } from '../core/addresses.ts';
import { proofName, recordsFor } from '../hosting/domains/records.ts';
import type { Finding } from '../hosting/domains/verify.ts';
import type { Project } from '../store/schema.ts';

export const domainView = z
  .object({
    name: z.string().describe('As DNS spells it, so an international name starts with xn--.'),
    url: z.string(),
    verified: z.boolean().describe('Whether its TXT record was found. It is served only then.'),
    records: z
      .array(z.object({ type: z.enum(['TXT', 'CNAME', 'A', 'AAAA']), name: z.string(), value: z.string() }))
      .describe('The DNS records to set.'),
  })
  .nullable()
  .describe('Its custom domain, if it has one.');

export function viewDomain(addresses: Addresses, project: Project): z.output<typeof domainView> {
  const { domain: name, domainVerifiedAt } = project;
  if (name === null) return null;
  const url = addresses.appUrl(domainLabel(name));
  return { name, url, verified: domainVerifiedAt !== null, records: recordsFor(addresses, project, name) };
}

function whyUnproved(projectId: string, domain: string, finding?: Finding): string {
  const name = proofName(domain);
  if (!finding) {
    return `Set both records where the DNS of ${domain} is kept, then check it. Where a bare domain takes no CNAME, use ALIAS, or A with this server's address.`;
  }
  if ('failure' in finding) return `DNS gave no answer for ${name} (${finding.failure}): check again later.`;
  if (finding.proved.includes(projectId)) {
    return `${domain} belongs to another project: clear it there, or remove that project's TXT record from ${name}, then check again.`;
  }
  if (finding.records > 0) return `The TXT record at ${name} has another value: set this one, then check again.`;
  return `There is no TXT record at ${name} yet: set it, then check again. A new record can take an hour to show.`;
}

/** Where a project's domain stands, and the next step. */
export function domainNote(addresses: Addresses, project: Project, finding?: Finding): string | undefined {
  const domain = viewDomain(addresses, project);
  if (!domain) return undefined;
  if (domain.verified) {
    const once = project.publishedVersion === null ? 'the app is published and its' : 'its';
    return `${domain.name} is verified. It shows the app at ${domain.url} once ${once} DNS leads to this server.`;
  }
  const isLocal = domain.records.some(({ value }) => /(^|\.)localhost$|^127\.[\d.]+$|^::1$/.test(value));
  const reach = isLocal ? ' This server has no public address yet: its owner sets one with SETHERION_URL.' : '';
  return whyUnproved(project.id, domain.name, finding) + reach;
}
