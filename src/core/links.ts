import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Stage } from './backend.ts';
import { limits } from './limits.ts';
import { Refusal } from './refusal.ts';

/** What a link leads to: stored content, offered under a file name. */
export interface LinkTarget {
  hash: string;
  name: string;
  /** A picture that the checking browser took, which is safe to display. */
  picture?: 'screenshot' | 'thumbnail';
}

/** A link to one version's files, as a zip. */
export interface ExportTarget {
  project: { id: string; userId: string };
  version: number;
  name: string;
  withData?: boolean;
}

/** A link to a collection's records as they are when it is opened, as CSV. */
interface CsvTarget extends Pick<ExportTarget, 'project' | 'name'> {
  stage: Stage;
  collection: string;
}

export type Target = LinkTarget | ExportTarget | CsvTarget;

export const linksPath = '/api/links';

export type Links = ReturnType<typeof createLinks>;

/** Links that need no credential, because each carries its target and expiry under our signature. */
export function createLinks(url: string, secret: string) {
  const signatureOf = (payload: string) => createHmac('sha256', secret).update(`link:${payload}`).digest('base64url');

  return {
    sign(target: Target): string {
      const expiresAt = Date.now() + limits.linkSeconds * 1000;
      const payload = Buffer.from(JSON.stringify({ target, expiresAt })).toString('base64url');
      return `${url}${linksPath}/${payload}.${signatureOf(payload)}`;
    },

    open(token: string): Target {
      const payload = token.slice(0, token.lastIndexOf('.'));
      const [given, genuine] = [Buffer.from(token), Buffer.from(`${payload}.${signatureOf(payload)}`)];
      if (given.length !== genuine.length || !timingSafeEqual(given, genuine)) {
        throw new Refusal('not_found', 'This link is incomplete or not from this server: ask for a new one.');
      }
      const { target, expiresAt } = JSON.parse(Buffer.from(payload, 'base64url').toString());
      if (expiresAt < Date.now()) throw new Refusal('not_found', 'This link has expired: ask for a new one.');
      return target;
    },
  };
}
