import { fold } from '../core/text.ts';
import type { Project } from '../store/schema.ts';
import type { ProjectDeps } from './deps.ts';
import { findProject, type ProjectKey } from './find.ts';
import { lockProject } from './lock.ts';
import { claimChosenSlug } from './slugs.ts';

export async function updateProject(
  { store, addresses }: ProjectDeps,
  key: ProjectKey,
  { name, slug, knowledge }: Partial<Pick<Project, 'name' | 'slug' | 'knowledge'>>,
): Promise<Project> {
  const before = await findProject(store.db, key);
  if (name === undefined && slug === undefined && knowledge === undefined) return before;

  const { project, formerProjectId } = await store.db.transaction().execute(async (transaction) => {
    await lockProject(transaction, key);
    const claim = slug === undefined ? undefined : await claimChosenSlug(transaction, addresses, key, slug);
    const project = await transaction
      .updateTable('projects')
      .set({ name, foldedName: name && fold(name), slug: claim?.slug, knowledge })
      .where('id', '=', key.id)
      .returningAll()
      .executeTakeFirstOrThrow();
    return { project, formerProjectId: claim?.formerProjectId };
  });
  store.events.emit('project', project.id);
  if (formerProjectId) store.events.emit('project', formerProjectId);
  return project;
}
