import { sql } from 'kysely';
import { isId } from '../core/ids.ts';
import { Refusal } from '../core/refusal.ts';
import { fold, quote } from '../core/text.ts';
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

export async function listProjects(db: Database, userId: string, query: string, offset: number, limit: number) {
  let matching = db.selectFrom('projects').where('userId', '=', userId).where('deletedAt', 'is', null);
  for (const word of fold(query).match(/\S+/g) ?? []) {
    matching = matching.where(sql<boolean>`"foldedName" like ${`%${word.replace(/[!%_]/g, '!$&')}%`} escape '!'`);
  }
  const projects = await matching
    .select(['id', 'name', 'slug', 'publishedVersion', 'updatedAt'])
    .orderBy('updatedAt', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset)
    .execute();
  // A first page with room to spare has counted itself.
  if (offset === 0 && projects.length < limit) return { projects, total: projects.length };
  const { total } = await matching.select((row) => row.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  return { projects, total };
}
