import type { BuildResult } from '../build/types.ts';
import { changedPaths, type Files, readThrough } from '../core/tree.ts';
import { applyChanges, type Revision, usedBy } from '../projects/changes.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { Draft } from '../projects/draft.ts';
import { buildRevision } from '../projects/save.ts';
import { filesOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import { refuseEnvChanges, withoutEnvValues } from './env-values.ts';

export interface RunDraft extends Draft {
  /** What would land now, or undefined while the files are the same as the project's. */
  pending(): { revision: Revision; build: BuildResult; changedFiles: string[] } | undefined;
}

/** A private copy of the project's newest files. Nothing done to it is visible until the run lands it. */
export async function openDraft({ store, builder }: ProjectDeps, project: Project): Promise<RunDraft> {
  const base = await filesOf(store, project);
  let revision: Revision = { tree: base.tree, added: new Map() };
  let build: BuildResult | undefined;
  const current = (): Files => ({ tree: revision.tree, read: readThrough(revision.added, store.readBlobs) });

  return {
    async files(version) {
      return withoutEnvValues(version === undefined ? current() : await filesOf(store, project, version));
    },

    async change(changes) {
      refuseEnvChanges(changes);
      const { tree, added } = await applyChanges(current(), changes);
      const next = { tree, added: usedBy(tree, new Map([...revision.added, ...added])) };
      build = await buildRevision(store, builder, next);
      revision = next;
      return build.problems;
    },

    pending() {
      const changedFiles = changedPaths(base.tree, revision.tree);
      return build && changedFiles.length > 0 ? { revision, build, changedFiles } : undefined;
    },
  };
}
