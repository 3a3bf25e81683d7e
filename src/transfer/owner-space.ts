import { spaceOf } from '../backend/definition.ts';
import type { Space } from '../backend/space.ts';
import { backendFile } from '../build/backend-file.ts';
import type { Collection, Stage } from '../core/backend.ts';
import { Refusal } from '../core/refusal.ts';
import { clip, quote } from '../core/text.ts';
import type { Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

interface OwnedSpace {
  space: Space;
  /** Whether the app at the stage's address runs under these rules now. */
  inUse: boolean;
}

export interface OwnedCollection extends OwnedSpace {
  collection: Collection;
  /** Whether only an earlier `backend.json` has it. */
  removed: boolean;
}

export const projectOwner = { kind: 'project-owner' } as const;

/** The name under which an app's users are listed. No collection may take it. */
export const usersName = 'users';

/**
 * A stage's data under each `backend.json` that it has known: the present one first, then the earlier ones. Live data
 * that has no published rules goes by the preview's.
 */
async function* spacesOf(store: Store, project: Project, stage: Stage) {
  const present = stage === 'live' ? project.publishedVersion : project.workingVersion;
  const current = present === null ? undefined : await spaceOf(store, project.id, stage, present);
  if (current) yield { space: current, inUse: true };

  const spans = await store.db
    .selectFrom('sourceFiles')
    .innerJoin('versions', 'versions.projectId', 'sourceFiles.projectId')
    .where('sourceFiles.projectId', '=', project.id)
    .where('path', '=', backendFile)
    .whereRef('version', '>=', 'fromVersion')
    .whereRef('version', '<', 'toVersion')
    .where('problems', 'is', null)
    .groupBy('hash')
    .select(({ fn }) => [fn.max('version').as('version'), fn.max('publishedAt').as('publishedAt')])
    .execute();
  const published = (span: (typeof spans)[number]) => (stage === 'live' ? Number(span.publishedAt) : 0);
  for (const { version } of spans.sort((a, b) => published(b) - published(a) || b.version - a.version)) {
    const space = await spaceOf(store, project.id, stage, version);
    if (space) yield { space: withoutSeeds(space), inUse: false };
  }
}

/** A stage is seeded once, and that is left to the version that runs there. */
function withoutSeeds(space: Space): Space {
  const collections = new Map<string, Collection>();
  for (const [name, collection] of space.definition.collections) collections.set(name, { ...collection, seed: [] });
  return { ...space, definition: { ...space.definition, collections } };
}

/** Undefined if no version that builds has had a backend. */
export async function findSpace(store: Store, project: Project, stage: Stage): Promise<OwnedSpace | undefined> {
  for await (const owned of spacesOf(store, project, stage)) return owned;
}

export async function requireSpace(store: Store, project: Project, stage: Stage): Promise<OwnedSpace> {
  const owned = await findSpace(store, project, stage);
  if (owned) return owned;
  throw new Refusal(
    'not_found',
    `This app keeps no data, since no version that builds has a ${backendFile}: add one, as get_guide's backend topic describes.`,
  );
}

/** Each collection once, under its latest declaration, since removing one deletes no record. */
export async function* ownedCollections(store: Store, project: Project, stage: Stage): AsyncGenerator<OwnedCollection> {
  const seen = new Set<string>();
  let removed = false;
  for await (const { space, inUse } of spacesOf(store, project, stage)) {
    for (const [name, collection] of space.definition.collections) {
      if (!seen.has(name)) yield { space, collection, inUse, removed };
      seen.add(name);
    }
    removed = true;
  }
}

export async function findCollection(store: Store, project: Project, stage: Stage, name: string) {
  if (name === usersName) {
    throw new Refusal('invalid_input', "An app's users are not records: change them with update_app_user.");
  }
  const names: string[] = [];
  for await (const owned of ownedCollections(store, project, stage)) {
    if (owned.collection.name === name) return owned;
    names.push(owned.collection.name);
  }
  await requireSpace(store, project, stage);
  const choices = clip([...names, usersName].join(', '), 1000);
  throw new Refusal('not_found', `This app has no collection ${quote(name)}: choose one of ${choices}.`);
}
