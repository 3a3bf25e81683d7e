import { limits, megabytes } from '../core/limits.ts';
import { identifyPicture, type PictureFacts, type PictureKind, whyNoPicture } from '../core/picture-kinds.ts';
import { withoutLocation } from '../core/picture-location.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { sha256 } from '../core/tree.ts';
import { decodeBase64 } from '../projects/changes.ts';
import { refuseLargeFile } from '../projects/sizes.ts';
import { writeBlobs } from '../store/blobs.ts';
import { chargeProject, type Quotas } from '../store/quotas.ts';
import type { Database, Run, RunPicture } from '../store/schema.ts';
import type { PointedElement } from './types.ts';

interface GivenPicture extends Pick<RunPicture, 'name' | 'use'> {
  /** Base64. */
  content: string;
}

/** What came with an instruction, checked. */
export interface Attachments {
  pictures: (Pick<RunPicture, 'name' | 'use' | 'kind' | 'hash'> & { content: Uint8Array })[];
  element?: PointedElement;
  /** Tells apart two requests with the same words. Null when nothing is attached. */
  digest: string | null;
}

const kindsThatEveryProviderReads: PictureKind[] = ['png', 'jpg', 'webp'];

/** Why a model cannot be shown this picture, and what to do about it, if that is so. */
export function whyUnseen({ kind, size }: PictureFacts, bytes: number): string | undefined {
  const most = limits.pictureForModel;
  if (!size || !kindsThatEveryProviderReads.includes(kind)) {
    return 'is of a kind that models cannot look at: save it as PNG, JPEG or WebP';
  }
  if (bytes <= most.bytes && Math.max(size.width, size.height) <= most.pixels) return undefined;
  return `is over the ${megabytes(most.bytes)} or ${most.pixels.toLocaleString('en')} pixels a side that a model can look at: make it smaller`;
}

function checkPicture({ name, use, content: base64 }: GivenPicture): Attachments['pictures'][number] {
  const content = decodeBase64(name, base64);
  refuseLargeFile(name, content.byteLength);
  const facts = identifyPicture(content);
  if (!facts) throw new Refusal('invalid_input', `${quote(name)} ${whyNoPicture(content)}: attach a PNG or JPEG.`);
  const unseen = use === 'look' && whyUnseen(facts, content.byteLength);
  if (unseen) throw new Refusal('invalid_input', `${quote(name)} ${unseen}, or attach it as an asset.`);
  const kept = withoutLocation(content, facts.kind);
  return { name, use, kind: facts.kind, hash: sha256(kept), content: kept };
}

export function checkAttachments(given: GivenPicture[], element?: PointedElement): Attachments {
  const pictures = given.map(checkPicture);
  const summary = JSON.stringify([pictures.map(({ name, use, hash }) => [name, use, hash]), element]);
  return { pictures, element, digest: pictures.length > 0 || element ? sha256(Buffer.from(summary)) : null };
}

export async function storePictures(
  transaction: Database,
  quotas: Quotas,
  { id: runId, projectId }: Run,
  { pictures }: Attachments,
): Promise<void> {
  if (pictures.length === 0) return;
  await writeBlobs(transaction, new Map(pictures.map(({ hash, content }) => [hash, content])));
  const rows = pictures.map(({ content: _, ...picture }, position) => ({ ...picture, runId, position }));
  await transaction.insertInto('runPictures').values(rows).execute();
  const bytes = pictures.reduce((sum, { content }) => sum + content.byteLength, 0);
  await chargeProject(transaction, quotas, projectId, { projects: 0, bytes });
}

export async function picturesOf(db: Database, runIds: string[]): Promise<RunPicture[]> {
  if (runIds.length === 0) return [];
  return db.selectFrom('runPictures').selectAll().where('runId', 'in', runIds).orderBy('position').execute();
}
