import { createHmac } from 'node:crypto';
import type { Stage } from './backend.ts';
import { isGenuine } from './genuine.ts';
import { limits } from './limits.ts';
import { Refusal } from './refusal.ts';

/** What a link leads to: stored content, offered under a file name. */
export interface LinkTarget {
  hash: string;
  name: string;
  /** A picture that the checking browser took, which is safe to display. */
  picture?: 'screenshot' | 'thumbnail';
  /** What an attached picture was found to be, which lets a page show even an SVG. */
  mediaType?: string;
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

/** A link to a QR code of an address, or to the native kit of a version. */
type PhoneTarget = { qrCode: string; name: string } | (Pick<ExportTarget, 'project' | 'name'> & { kitVersion: number });

export type Target = LinkTarget | ExportTarget | CsvTarget | PhoneTarget;

/** The one file that an upload link may write. */
export interface UploadTarget extends Pick<ExportTarget, 'project'> {
  path: string;
  /** The credential that asked for the link, for the account's record. */
  madeBy: { credential: 'key' | 'token' | 'session' | 'edit'; credentialId?: string };
}

/** It is part of what is signed, so that a link for reading cannot write, nor the other way round. */
type Purpose = 'link' | 'upload';

export const linksPath = '/api/links';

export type Links = ReturnType<typeof createLinks>;

/** Links that need no credential, because each carries its target and expiry under our signature. */
export function createLinks(url: string, secret: string) {
  const signatureOf = (purpose: Purpose, payload: string) =>
    createHmac('sha256', secret).update(`${purpose}:${payload}`).digest('base64url');

  function tokenFor(purpose: Purpose, target: object): string {
    const expiresAt = Date.now() + limits.linkSeconds * 1000;
    const payload = Buffer.from(JSON.stringify({ target, expiresAt })).toString('base64url');
    return `${payload}.${signatureOf(purpose, payload)}`;
  }

  function targetOf(purpose: Purpose, token: string) {
    const payload = token.slice(0, token.lastIndexOf('.'));
    if (!isGenuine(token, `${payload}.${signatureOf(purpose, payload)}`)) {
      throw new Refusal('not_found', 'This link is incomplete or not from this server: ask for a new one.');
    }
    const { target, expiresAt } = JSON.parse(Buffer.from(payload, 'base64url').toString());
    if (expiresAt < Date.now()) throw new Refusal('not_found', 'This link has expired: ask for a new one.');
    return target;
  }

  return {
    sign: (target: Target) => `${url}${linksPath}/${tokenFor('link', target)}`,
    open: (token: string): Target => targetOf('link', token),
    signUpload: (target: UploadTarget) => `${url}/upload#${tokenFor('upload', target)}`,
    openUpload: (token: string): UploadTarget => targetOf('upload', token),
  };
}
