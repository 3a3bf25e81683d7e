import type { BuildResult } from '../build/types.ts';
import { describeProblem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import type { Tree } from '../core/tree.ts';
import { writeBlobs } from '../store/blobs.ts';
import type { Database, Project } from '../store/schema.ts';
import { deleteUnservedFiles } from '../store/trees.ts';
import type { ProjectDeps } from './deps.ts';
import { noSuchProject } from './find.ts';
import { holdProject } from './lock.ts';
import { pinsOf, problemsOf } from './versions.ts';

export type SiteDeps = Pick<ProjectDeps, 'store' | 'builder'>;

/** A page asks for several files at once, and they share one build. */
const rebuilds = new Map<string, Promise<BuildResult>>();

export async function isSiteDropped(db: Database, projectId: string, version: number): Promise<boolean> {
  const row = await db
    .selectFrom('versions')
    .select('siteDroppedAt')
    .where('projectId', '=', projectId)
    .where('version', '=', version)
    .executeTakeFirst();
  return typeof row?.siteDroppedAt === 'number';
}

async function rebuild({ store, builder }: SiteDeps, projectId: string, version: number): Promise<BuildResult> {
  const files = await store.sources.read(projectId, version);
  const pins = await pinsOf(store, { id: projectId, version });
  const { site, problems } = await builder.build({ files, read: store.readBlobs, pins });
  if (!site) return { problems };

  await store.db.transaction().execute(async (transaction) => {
    if (!(await holdProject(transaction, projectId))) throw noSuchProject(projectId);
    if (!(await isSiteDropped(transaction, projectId, version))) return;
    await writeBlobs(
      transaction,
      site.generated,
      [...site.files.values()].map(({ hash }) => hash),
    );
    await store.sites.replace(transaction, projectId, version, site.files);
    await transaction
      .updateTable('versions')
      .set({ siteDroppedAt: null, rebuiltAt: Date.now() })
      .where('projectId', '=', projectId)
      .where('version', '=', version)
      .execute();
    // The spans that were split may have left parts to dropped neighbours alone.
    await deleteUnservedFiles(transaction, projectId, version - 1, version + 1);
  });
  store.events.emit('sites', projectId, [version]);
  return { site, problems: [] };
}

/** The stored output of a version that built. If collection has dropped it, it is made again from the version's pins. */
async function outputOf(deps: SiteDeps, projectId: string, version: number): Promise<BuildResult> {
  const files = await deps.store.sites.read(projectId, version);
  if (files.size > 0) return { site: { files, generated: new Map() }, problems: [] };
  const key = `${projectId}/${version}`;
  const rebuilding = rebuilds.get(key) ?? rebuild(deps, projectId, version).finally(() => rebuilds.delete(key));
  rebuilds.set(key, rebuilding);
  const rebuilt = await rebuilding;
  if (!rebuilt.site) return rebuilt;
  // Another node's build may have been the one that was stored.
  const stored = await deps.store.sites.read(projectId, version);
  return stored.size > 0 ? { site: { files: stored, generated: new Map() }, problems: [] } : rebuilt;
}

/** What a version that built serves. */
export async function siteOf(deps: SiteDeps, projectId: string, version: number): Promise<Tree> {
  const { site, problems } = await outputOf(deps, projectId, version);
  if (site) return site.files;
  throw new Refusal(
    'not_working',
    `Version ${version} is old and could not be built again (${problems.slice(0, 1).map(describeProblem)}): try later, or restore it and fix that.`,
  );
}

/** What building a version gave, so that a restore or a copy is exactly what was seen before. */
export async function buildOf(deps: SiteDeps, project: Project, version: number): Promise<BuildResult> {
  const problems = await problemsOf(deps.store, project, version);
  const pins = await pinsOf(deps.store, project, version);
  return problems.length > 0 ? { problems, pins } : { ...(await outputOf(deps, project.id, version)), pins };
}
