import { rememberRules } from '../backend/access/published.ts';
import { findWidenings, widerAccess } from '../backend/access/widening.ts';
import { definitionOf } from '../backend/definition.ts';
import { describeProblem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import { findProject, type ProjectKey } from '../projects/find.ts';
import { lockProject } from '../projects/lock.ts';
import { isSiteDropped, type SiteDeps, siteOf } from '../projects/sites.ts';
import { filesOf, problemsOf, resolveVersion } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

export async function requireBuild(store: Store, project: Project, version: number): Promise<void> {
  const [problem] = await problemsOf(store, project, version);
  if (!problem) return;
  const fallback = project.workingVersion ? `, or publish version ${project.workingVersion}` : '';
  throw new Refusal(
    'not_working',
    `Version ${version} does not build (${describeProblem(problem)}), so it cannot be published: fix that${fallback}.`,
  );
}

/** Publishing moves one pointer, so visitors get the old site or the new one, and the new one is what was previewed. */
export async function publish(
  deps: SiteDeps,
  key: ProjectKey,
  requested?: number,
  { allowWiderAccess = false } = {},
): Promise<{ project: Project; version: number; changed: boolean }> {
  const { store } = deps;
  const project = await findProject(store.db, key);
  const version = resolveVersion(project, requested);
  if (project.publishedVersion === version) return { project, version, changed: false };

  await requireBuild(store, project, version);
  await siteOf(deps, key.id, version);
  const definition = await definitionOf(await filesOf(store, project, version));

  const before = await store.db.transaction().execute(async (transaction) => {
    const locked = await lockProject(transaction, key);
    if (await isSiteDropped(transaction, key.id, version)) return undefined;
    if (definition) {
      // Judged under the lock, or a publish at the same moment could narrow the rules that this one was held against.
      const widenings = allowWiderAccess ? [] : await findWidenings(transaction, key.id, definition);
      if (widenings.length > 0) throw widerAccess(version, widenings);
      await rememberRules(transaction, key.id, definition);
    }
    await transaction.updateTable('projects').set({ publishedVersion: version }).where('id', '=', key.id).execute();
    await transaction
      .updateTable('versions')
      .set({ publishedAt: locked.updatedAt })
      .where('projectId', '=', key.id)
      .where('version', '=', version)
      .where('publishedAt', 'is', null)
      .execute();
    return locked;
  });
  if (!before) {
    store.sites.forget({ projectId: key.id, versions: [version] });
    return publish(deps, key, version, { allowWiderAccess });
  }
  store.events.emit('project', key.id);
  return { project: { ...before, publishedVersion: version }, version, changed: before.publishedVersion !== version };
}

export async function unpublish({ db, events }: Store, key: ProjectKey): Promise<{ changed: boolean }> {
  if ((await findProject(db, key)).publishedVersion === null) return { changed: false };
  await db
    .updateTable('projects')
    .set({ publishedVersion: null, updatedAt: Date.now() })
    .where('id', '=', key.id)
    .execute();
  events.emit('project', key.id);
  return { changed: true };
}
