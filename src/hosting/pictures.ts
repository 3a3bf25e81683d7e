import { LRUCache } from 'lru-cache';
import { limits } from '../core/limits.ts';
import type { Links, LinkTarget } from '../core/links.ts';
import { Refusal } from '../core/refusal.ts';
import { readOne, sha256 } from '../core/tree.ts';
import { writeBlobs } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';

interface PictureDeps {
  store: Store;
  links: Links;
}

type KnownLinks = LRUCache<string, { thumbnailUrl?: string }>;
const linksOfStores = new WeakMap<Store, KnownLinks>();

/** By project, so that a list seldom needs a query or a signature. Entries expire long before their links do. */
function knownLinksOf(store: Store): KnownLinks {
  const known = linksOfStores.get(store);
  if (known) return known;
  const links: KnownLinks = new LRUCache({ max: 5000, ttl: 10_000 });
  store.events.on('project', (projectId) => links.delete(projectId)).on('reset', () => links.clear());
  linksOfStores.set(store, links);
  return links;
}

export async function storeThumbnail({ db }: Store, image: Uint8Array): Promise<string> {
  const hash = sha256(image);
  await db.transaction().execute((transaction) => writeBlobs(transaction, new Map([[hash, image]])));
  return hash;
}

/** The picture of a newer version stays. */
export async function saveThumbnail(store: Store, projectId: string, version: number, image: Uint8Array) {
  const hash = await storeThumbnail(store, image);
  await store.db
    .insertInto('thumbnails')
    .values({ projectId, version, hash })
    .onConflict((conflict) =>
      conflict.column('projectId').doUpdateSet({ version, hash }).where('thumbnails.version', '<=', version),
    )
    .execute();
  store.events.emit('project', projectId);
}

/** The same projects, with `thumbnailUrl` on each that has a picture. */
export async function withThumbnails<T extends { id: string }>({ store, links }: PictureDeps, projects: T[]) {
  const knownLinks = knownLinksOf(store);
  const found = new Map(projects.map(({ id }) => [id, knownLinks.get(id)]));
  const unknown = projects.flatMap(({ id }) => (found.get(id) ? [] : id));
  if (unknown.length > 0) {
    const rows = await store.db.selectFrom('thumbnails').selectAll().where('projectId', 'in', unknown).execute();
    for (const id of unknown) {
      const hash = rows.find(({ projectId }) => projectId === id)?.hash;
      const link = hash ? { thumbnailUrl: links.sign({ hash, name: 'app.jpg', picture: 'thumbnail' }) } : {};
      knownLinks.set(id, link);
      found.set(id, link);
    }
  }
  return projects.map((project) => ({ ...project, ...found.get(project.id) }));
}

export async function linkScreenshot({ store: { db }, links }: PictureDeps, content: Uint8Array): Promise<string> {
  const hash = sha256(content);
  const url = links.sign({ hash, name: 'screenshot.jpg', picture: 'screenshot' });
  const expiresAt = Date.now() + limits.linkSeconds * 1000;
  await db.deleteFrom('screenshots').where('expiresAt', '<', Date.now()).execute();
  await db
    .insertInto('screenshots')
    .values({ hash, expiresAt, content })
    .onConflict((conflict) => conflict.column('hash').doUpdateSet({ expiresAt }))
    .execute();
  return url;
}

export async function readLinked({ db, readBlobs }: Store, { hash, picture }: LinkTarget): Promise<Uint8Array> {
  if (picture !== 'screenshot') return readOne(readBlobs, hash);
  const row = await db.selectFrom('screenshots').select('content').where('hash', '=', hash).executeTakeFirst();
  if (!row) throw new Refusal('not_found', 'This screenshot is no longer kept: inspect the app again.');
  return row.content;
}
