import type { Problem } from '../core/problem.ts';
import { clip } from '../core/text.ts';
import { changedPaths } from '../core/tree.ts';
import type { Project } from '../store/schema.ts';
import { applyChanges, type Change } from './changes.ts';
import type { ProjectDeps } from './deps.ts';
import type { ProjectKey } from './find.ts';
import { inTurn, refuseWhileEditing } from './lock.ts';
import { buildRevision, saveVersion, staleVersion } from './save.ts';
import { buildOf } from './sites.ts';
import { filesOf, pinsOf } from './versions.ts';

export interface Written {
  project: Project;
  problems: Problem[];
}

export function changeFiles(
  { store, builder }: ProjectDeps,
  key: ProjectKey,
  { changes, message, baseVersion }: { changes: Change[]; message?: string; baseVersion?: number },
): Promise<Written & { fixes: Problem[] }> {
  return inTurn(store.db, key, async (project) => {
    await refuseWhileEditing(store.db, project);
    if (baseVersion !== undefined && baseVersion !== project.version) throw staleVersion(baseVersion, project);
    const files = await filesOf(store, project);
    const { revision, build, fixes } = await buildRevision(
      store,
      builder,
      await applyChanges(files, changes),
      await pinsOf(store, project),
    );
    message ||= clip(`Change ${changedPaths(files.tree, revision.tree).join(', ') || 'nothing'}`, 120);
    return {
      project: await saveVersion(store, project, { revision, build, message }),
      problems: build.problems,
      fixes,
    };
  });
}

export function restoreVersion({ store, builder }: ProjectDeps, key: ProjectKey, version: number): Promise<Written> {
  return inTurn(store.db, key, async (project) => {
    const revision = { tree: (await filesOf(store, project, version)).tree, added: new Map() };
    const build = await buildOf({ store, builder }, project, version);
    const message = `Restore version ${version}`;
    return { project: await saveVersion(store, project, { revision, build, message }), problems: build.problems };
  });
}
