import type { Problem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import { type Files, readOne } from '../core/tree.ts';
import type { Project, Version } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

type Versioned = Pick<Project, 'id' | 'version'>;

/** Versions are numbered from 1 with no gaps. */
export function resolveVersion(project: Versioned, version = project.version): number {
  if (version >= 1 && version <= project.version) return version;
  throw new Refusal('not_found', `This project has no version ${version}: choose one from 1 to ${project.version}.`);
}

export async function filesOf(store: Store, project: Project, version?: number): Promise<Files> {
  return { tree: await store.sources.read(project.id, resolveVersion(project, version)), read: store.readBlobs };
}

export async function problemsOf({ db }: Store, project: Project, version?: number): Promise<Problem[]> {
  const { problems } = await db
    .selectFrom('versions')
    .select('problems')
    .where('projectId', '=', project.id)
    .where('version', '=', resolveVersion(project, version))
    .executeTakeFirstOrThrow();
  return problems === null ? [] : JSON.parse(problems);
}

export async function pinsOf({ db, readBlobs }: Store, project: Versioned, version?: number) {
  const { pins } = await db
    .selectFrom('versions')
    .select('pins')
    .where('projectId', '=', project.id)
    .where('version', '=', resolveVersion(project, version))
    .executeTakeFirstOrThrow();
  return pins === null ? undefined : new TextDecoder().decode(await readOne(readBlobs, pins));
}

export function listVersions({ db }: Store, project: Project, offset: number, limit: number): Promise<Version[]> {
  return db
    .selectFrom('versions')
    .selectAll()
    .where('projectId', '=', project.id)
    .where('version', '<=', Math.max(project.version - offset, 0))
    .orderBy('version', 'desc')
    .limit(limit)
    .execute();
}
