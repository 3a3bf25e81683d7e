import { fold } from '../core/text.ts';
import type { Project } from '../store/schema.ts';
import type { ProjectDeps } from './deps.ts';
import { findProject, type ProjectKey } from './find.ts';
import { lockProject } from './lock.ts';
import { claimChosenSlug } from './slugs.ts';

export async function updateProject(
  { store, addresses }: ProjectDeps,
  key: ProjectKey,
  { name, slug, knowledge, domain }: Partial<Pick<Project, 'name' | 'slug' | 'knowledge' | 'domain'>>,
): Promise<Project> {
  const before = await findProject(store.db, key);
  const keepsDomain = (project: Project) => domain === undefined || domain === project.domain;
  if (name === undefined && slug === undefined && knowledge === undefined && keepsDomain(before)) return before;

  const { project, formerProjectId } = await store.db.transaction().execute(async (transaction) => {
    const newDomain = keepsDomain(await lockProject(transaction, key)) ? {} : { domain, domainVerifiedAt: null };
    const claim = slug === undefined ? undefined : await claimChosenSlug(transaction, addresses, key, slug);
    const project = await transaction
      .updateTable('projects')
      .set({ name, foldedName: name && fold(name), slug: claim?.slug, knowledge, ...newDomain })
      .where('id', '=', key.id)
      .returningAll()
      .executeTakeFirstOrThrow();
    return { project, formerProjectId: claim?.formerProjectId };
  });
  if (domain !== undefined) store.events.emit('domains');
  store.events.emit('project', project.id);
  if (formerProjectId) store.events.emit('project', formerProjectId);
  return project;
}
