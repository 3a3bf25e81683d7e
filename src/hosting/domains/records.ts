import { isIP } from 'node:net';
import type { Addresses } from '../../core/addresses.ts';
import { sha256 } from '../../core/tree.ts';

export interface DnsRecord {
  type: 'TXT' | 'CNAME' | 'A' | 'AAAA';
  name: string;
  value: string;
}

export const proofName = (domain: string) => `_setherion.${domain}`;

/** It needs no secrecy, since DNS is public. What counts is that no other project can come to have the same. */
export const proofValue = (projectId: string, domain: string) =>
  `setherion-verify=${sha256(`${projectId} ${domain}`).slice(0, 32)}`;

/** The record that proves the domain, and the one that leads its visitors here. */
export function recordsFor(addresses: Addresses, project: { id: string; slug: string }, domain: string): DnsRecord[] {
  const appHost = `${project.slug}.${addresses.appsDomain}`;
  const target = appHost.endsWith('.localhost') ? addresses.hostname.replace(/^\[|\]$/g, '') : appHost;
  const family = isIP(target);
  return [
    { type: 'TXT', name: proofName(domain), value: proofValue(project.id, domain) },
    { type: family === 0 ? 'CNAME' : family === 4 ? 'A' : 'AAAA', name: domain, value: target },
  ];
}
