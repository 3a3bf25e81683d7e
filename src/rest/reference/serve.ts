import { createHash } from 'node:crypto';
import type { Addresses } from '../../core/addresses.ts';
import { refOf } from '../../core/tree.ts';
import { type ServedSite, serveSite } from '../../hosting/site.ts';
import { type ApiDocument, documentAt } from './document.ts';

async function siteOf(document: ApiDocument): Promise<ServedSite> {
  const [{ referencePage }, { styles }] = await Promise.all([import('./page.ts'), import('./styles.ts')]);
  const content = Buffer.from(referencePage(document));
  const ref = refOf(content);
  const styleHash = createHash('sha256').update(styles).digest('base64');
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; img-src data:; base-uri 'none'; frame-ancestors 'none'`;
  return {
    tree: new Map([['index.html', ref]]),
    read: async () => new Map([[ref.hash, content]]),
    headers: { 'content-security-policy': policy },
  };
}

/** Serves the reference, which is made at its first visit. */
export function createReference(addresses: Addresses) {
  let site: Promise<ServedSite> | undefined;
  return async (request: Request) => {
    site ??= siteOf(documentAt(addresses));
    return serveSite(await site, request, '/');
  };
}
