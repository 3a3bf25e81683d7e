import { type Expression, sql } from 'kysely';
import { isId } from '../core/ids.ts';
import { Refusal } from '../core/refusal.ts';
import { fold, quote } from '../core/text.ts';
import { compiledOnce, type Slot } from '../store/compiled.ts';
import type { Database, Project } from '../store/schema.ts';

/** Names a project as one account sees it: another account's is not there. */
export interface ProjectKey {
  id: string;
  userId: string;
}

export async function findProject(db: Database, { id, userId }: ProjectKey): Promise<Project> {
  const project = isId(id)
    ? await db.selectFrom('projects').selectAll().where('id', '=', id).where('userId', '=', userId).executeTakeFirst()
    : undefined;
  if (!project || project.deletedAt !== null) throw noSuchProject(id);
  return project;
}

export function noSuchProject(id: string): Refusal {
  return new Refusal('not_found', `The project ${quote(id)} was not found: list_projects gives the ids of yours.`);
}

type Given<Value> = Value | Expression<Value>;

function matching(db: Database, userId: Given<string>, words: string[]) {
  let projects = db.selectFrom('projects').where('userId', '=', userId).where('deletedAt', 'is', null);
  for (const word of words) {
    projects = projects.where(sql<boolean>`"foldedName" like ${`%${word.replace(/[!%_]/g, '!$&')}%`} escape '!'`);
  }
  return projects;
}

function pageOf(projects: ReturnType<typeof matching>, offset: Given<number>, limit: Given<number>) {
  return projects
    .select(['id', 'name', 'slug', 'publishedVersion', 'updatedAt'])
    .orderBy('updatedAt', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset);
}

const pageOfAll = compiledOnce((db, slot: Slot<{ userId: string; offset: number; limit: number }>) =>
  pageOf(matching(db, slot('userId'), []), slot('offset'), slot('limit')),
);

export async function listProjects(db: Database, userId: string, query: string, offset: number, limit: number) {
  const words = fold(query).match(/\S+/g) ?? [];
  const projects = await (words.length === 0
    ? pageOfAll(db, { userId, offset, limit })
    : pageOf(matching(db, userId, words), offset, limit).execute());
  // A first page with room to spare has counted itself.
  if (offset === 0 && projects.length < limit) return { projects, total: projects.length };
  return { projects, total: await countOf(matching(db, userId, words)) };
}

export async function countOf(projects: ReturnType<typeof matching>): Promise<number> {
  return (await projects.select((row) => row.fn.countAll<number>().as('total')).executeTakeFirstOrThrow()).total;
}
