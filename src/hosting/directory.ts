import { LRUCache } from 'lru-cache';
import { domainIn } from '../core/addresses.ts';
import type { FileRef } from '../core/tree.ts';
import { isPreviewLabel } from '../projects/slugs.ts';
import type { Store } from '../store/store.ts';
import { versionsIn } from '../store/trees.ts';
import { readVersionLabel } from './version-label.ts';

/** What an address shows. */
export interface Hosted {
  projectId: string;
  version: number;
  stage: 'live' | 'preview';
  /** The project's present slug, when the address is an old one. */
  movedTo?: string;
}

/** Looks up app labels, and remembers each answer until its project changes. */
export function createDirectory(store: Store): (label: string) => Promise<Hosted | undefined> {
  // A lost event is noticed only after some seconds, and an unpublish has to hold within one.
  // Expired answers are purged, since each keeps a whole site's list of files in memory.
  const known = new LRUCache<string, Hosted>({ max: 2000, ttl: 800, ttlAutopurge: true });
  let changes = 0;
  store.events.on('project', (projectId) => {
    changes++;
    for (const [label, hosted] of [...known]) if (hosted.projectId === projectId) known.delete(label);
  });
  store.events.on('reset', () => {
    changes++;
    known.clear();
  });

  return async (label) => {
    const remembered = known.get(label);
    if (remembered) return remembered;
    const changesBefore = changes;
    const hosted = await find(store, label);
    // An answer that was on its way during a change may be the old one.
    if (hosted && changes === changesBefore) known.set(label, hosted);
    return hosted;
  };
}

function find(store: Store, label: string): Promise<Hosted | undefined> {
  const domain = domainIn(label);
  if (domain) return findAtDomain(store, domain);
  const signed = readVersionLabel(store.secret, label);
  if (signed) return findVersion(store, signed.projectId, signed.version);
  return isPreviewLabel(label) ? findPreview(store, label) : findLive(store, label);
}

async function findAtDomain({ db }: Store, domain: string): Promise<Hosted | undefined> {
  const project = await db
    .selectFrom('projects')
    .select(['id', 'publishedVersion'])
    .where('domain', '=', domain)
    .where('domainVerifiedAt', 'is not', null)
    .executeTakeFirst();
  if (!project?.publishedVersion) return undefined;
  return { projectId: project.id, version: project.publishedVersion, stage: 'live' };
}

/** Only versions that build are given a label, and a version never changes. */
async function findVersion({ db }: Store, projectId: string, version: number): Promise<Hosted | undefined> {
  const project = await db
    .selectFrom('projects')
    .select('id')
    .where('id', '=', projectId)
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  return project && { projectId, version, stage: 'preview' };
}

async function findPreview({ db }: Store, label: string): Promise<Hosted | undefined> {
  const project = await db
    .selectFrom('projects')
    .select(['id', 'workingVersion'])
    .where('previewLabel', '=', label)
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  if (!project?.workingVersion) return undefined;
  return { projectId: project.id, version: project.workingVersion, stage: 'preview' };
}

async function findLive({ db }: Store, label: string): Promise<Hosted | undefined> {
  const project = await db
    .selectFrom('slugs')
    .innerJoin('projects', 'projects.id', 'slugs.projectId')
    .select(['projects.id', 'projects.slug', 'projects.publishedVersion'])
    .where('slugs.slug', '=', label)
    .executeTakeFirst();
  if (!project?.publishedVersion) return undefined;
  const movedTo = project.slug === label ? undefined : project.slug;
  return { projectId: project.id, version: project.publishedVersion, stage: 'live', movedTo };
}

/** A hashed asset of another version, for tabs that were opened on it. Live addresses know published versions only. */
export function findEarlierAsset({ db }: Store, hosted: Hosted, path: string): Promise<FileRef | undefined> {
  return db
    .selectFrom('siteFiles')
    .select(['hash', 'bytes'])
    .where('projectId', '=', hosted.projectId)
    .where('path', '=', path)
    .$if(hosted.stage === 'live', (query) =>
      query.where((span) => span.exists(versionsIn(span).where('publishedAt', 'is not', null))),
    )
    .limit(1)
    .executeTakeFirst();
}
