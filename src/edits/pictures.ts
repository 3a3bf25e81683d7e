import slugify from '@sindresorhus/slugify';
import { identifyPicture, type PictureFacts, pictureKinds } from '../core/picture-kinds.ts';
import { readOne, type Tree } from '../core/tree.ts';
import type { Change } from '../projects/changes.ts';
import type { RunPicture } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { picturesOf, whyUnseen } from './attachments.ts';
import type { AgentPicture } from './types.ts';

/** A plain name in public/ that replaces no other file. `taken` has paths in lower case, with their hashes. */
function assetPath({ name, kind, hash }: RunPicture, taken: Map<string, string | undefined>): string {
  const stem = slugify(name.replace(/^.*[\\/]|\.\w+$/g, ''), { decamelize: false }).slice(0, 60) || 'picture';
  for (let copy = 1; ; copy++) {
    const path = `public/${stem}${copy > 1 ? `-${copy}` : ''}.${kind}`;
    if (taken.has(path) && taken.get(path) !== hash) continue;
    taken.set(path, hash);
    return path;
  }
}

/** A run's pictures. Each attempt gives an asset the same path, because the project's files wait for the run. */
export async function loadPictures({ db, readBlobs }: Store, runId: string, files: Tree): Promise<AgentPicture[]> {
  const stored = await picturesOf(db, [runId]);
  if (stored.length === 0) return [];
  // A name that differs only by case is taken, whatever it holds.
  const taken = new Map(
    files.entries().map(([path, { hash }]) => [path.toLowerCase(), path === path.toLowerCase() ? hash : undefined]),
  );
  const pictures: AgentPicture[] = [];
  for (const picture of stored) {
    const content = await readOne(readBlobs, picture.hash);
    const facts = identifyPicture(content) as PictureFacts;
    pictures.push({
      name: picture.name,
      mediaType: pictureKinds[facts.kind].mediaType,
      size: facts.size,
      base64: Buffer.from(content).toString('base64'),
      isVisible: !whyUnseen(facts, content.byteLength),
      path: picture.use === 'asset' ? assetPath(picture, taken) : undefined,
    });
  }
  return pictures;
}

export const assetChanges = (pictures: AgentPicture[]): Change[] =>
  pictures.flatMap(({ path, base64 }) => (path ? { path, content: base64, encoding: 'base64' } : []));
