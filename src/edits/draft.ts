import type { BuildResult } from '../build/types.ts';
import type { Problem } from '../core/problem.ts';
import { type Contents, changedPaths, type FileRef, type Files, readThrough } from '../core/tree.ts';
import { envBlanker } from '../hosting/env-blanking.ts';
import { applyChanges, type Revision, usedBy } from '../projects/changes.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { Draft } from '../projects/draft.ts';
import { buildRevision } from '../projects/save.ts';
import { filesOf, pinsOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import { refuseEnvChanges, withoutEnvValues } from './env-values.ts';

/** How a draft differs from its project, as JSON. A path with no content is deleted. */
export interface SavedDraft {
  files: { path: string; ref?: FileRef }[];
  fixes: Problem[];
  pins?: string;
}

export interface RunDraft extends Draft {
  /** The same problems with no `.env` value in them, for the model to read. */
  blank(problems: Problem[]): Problem[];
  /** The same for any text. */
  hide(text: string): string;
  changedFiles(): string[];
  revision(): Revision;
  /** What was put right with no model call. */
  fixes(): Problem[];
  saved(): { draft: SavedDraft; contents: Contents };
}

/**
 * A private copy of the project's newest files, with what an earlier attempt did to them.
 * Nothing done to it is visible until the run lands it.
 */
export async function openDraft(
  { store, builder }: ProjectDeps,
  project: Project,
  earlier: SavedDraft | undefined,
  onChange: (paths: string[]) => void,
): Promise<RunDraft> {
  const base = await filesOf(store, project);
  const hide = await envBlanker(base);
  const blank = (problems: Problem[]) => problems.map((problem) => ({ ...problem, message: hide(problem.message) }));
  const restored = new Map(base.tree);
  for (const { path, ref } of earlier?.files ?? []) {
    if (ref) restored.set(path, ref);
    else restored.delete(path);
  }
  let revision: Revision = { tree: restored, added: new Map() };
  let build: BuildResult | undefined;
  let pins = earlier?.pins ?? (await pinsOf(store, project));
  const fixes = earlier?.fixes ?? [];
  const current = (): Files => ({ tree: revision.tree, read: readThrough(revision.added, store.readBlobs) });
  const changedFiles = () => changedPaths(base.tree, revision.tree);

  return {
    blank,
    hide,
    changedFiles,
    revision: () => revision,
    fixes: () => fixes,

    async files(version) {
      return withoutEnvValues(version === undefined ? current() : await filesOf(store, project, version));
    },

    async change(changes) {
      refuseEnvChanges(changes);
      const { tree, added } = await applyChanges(current(), changes);
      const next = { tree, added: usedBy(tree, new Map([...revision.added, ...added])) };
      const built = await buildRevision(store, builder, next, pins);
      const touched = changedPaths(revision.tree, built.revision.tree);
      ({ revision, build } = built);
      pins = build.pins;
      fixes.push(...built.fixes);
      if (touched.length > 0) onChange(touched);
      return { problems: blank(build.problems), fixes: built.fixes };
    },

    async built() {
      const sources = current();
      build ??= await builder.build({ files: sources.tree, read: sources.read, pins });
      pins = build.pins;
      return { sources, build };
    },

    saved() {
      const files = changedFiles().map((path) => ({ path, ref: revision.tree.get(path) }));
      return { draft: { files, fixes, pins }, contents: revision.added };
    },
  };
}
