import type { Builder, BuildResult } from '../build/types.ts';
import type { Problem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import { changedPaths, readThrough, refOf, type Tree } from '../core/tree.ts';
import { writeBlobs } from '../store/blobs.ts';
import { chargeProject } from '../store/quotas.ts';
import type { Database, Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { type Revision, usedBy } from './changes.ts';
import { lockProject, refuseWhileEditing } from './lock.ts';

export interface NextVersion {
  revision: Revision;
  build: BuildResult;
  message: string;
}

const noFiles: Tree = new Map();

const hashesNewIn = (tree: Tree, before: Tree) =>
  changedPaths(before, tree).flatMap((path) => tree.get(path)?.hash ?? []);

/** One fix can bring the next to light, as when a new import needs its package listed. */
const mostFixRounds = 4;

/** Builds the files, with the builder's certain fixes applied. `build` is always the build of the returned `revision`. */
export async function buildRevision(
  store: Store,
  builder: Builder,
  given: Revision,
  /** Those of the version that the files come from. */
  pins?: string,
): Promise<{ revision: Revision; build: BuildResult; fixes: Problem[] }> {
  const fixes: Problem[] = [];
  for (let revision = given, round = 0; ; round++) {
    const build = await builder.build({
      files: revision.tree,
      read: readThrough(revision.added, store.readBlobs),
      pins,
    });
    pins = build.pins;
    if (!build.fixes?.length || round === mostFixRounds) return { revision, build, fixes };
    const [tree, contents] = [new Map(revision.tree), new Map(revision.added)];
    for (const { content, ...fix } of build.fixes) {
      const bytes = Buffer.from(content);
      const ref = refOf(bytes);
      tree.set(fix.path, ref);
      contents.set(ref.hash, bytes);
      fixes.push(fix);
    }
    revision = { tree, added: usedBy(tree, contents) };
  }
}

export function staleVersion(baseVersion: number, project: Project): Refusal {
  return new Refusal(
    'stale_version',
    `The project is at version ${project.version}, not ${baseVersion}: read what changed with get_diff, and send your changes again on top of it.`,
  );
}

/**
 * Saves the version that follows `base`, in one transaction, and returns the project as it then is.
 * `prepare` runs first in that transaction: it is where a new project's row is made, and where an edit ends its run.
 */
export async function saveVersion(
  store: Store,
  base: Project,
  { revision, build, message }: NextVersion,
  prepare?: (transaction: Database) => Promise<void>,
): Promise<Project> {
  const { id } = base;
  const version = base.version + 1;
  const sourcesBefore = base.version ? await store.sources.read(id, base.version) : noFiles;
  const siteBefore = base.workingVersion ? await store.sites.read(id, base.workingVersion) : noFiles;
  // Most of a site's weight is the packages' chunk, which the last version has stored already.
  const contents = new Map([...revision.added, ...(build.site?.generated ?? [])]);
  for (const { hash } of siteBefore.values()) contents.delete(hash);
  const pins = build.pins === undefined ? undefined : Buffer.from(build.pins);
  const pinsHash = pins && refOf(pins).hash;
  if (pins && pinsHash) contents.set(pinsHash, pins);
  const bytes = changedPaths(sourcesBefore, revision.tree).reduce(
    (sum, path) => sum + (revision.tree.get(path)?.bytes ?? 0),
    0,
  );

  const saved = await store.db.transaction().execute(async (transaction) => {
    await prepare?.(transaction);
    const current = await lockProject(transaction, base);
    if (current.version !== base.version) throw staleVersion(base.version, current);
    await refuseWhileEditing(transaction, current);

    await writeBlobs(transaction, contents, [
      ...hashesNewIn(revision.tree, sourcesBefore),
      ...hashesNewIn(build.site?.files ?? noFiles, siteBefore),
    ]);
    await store.sources.write(transaction, id, version, sourcesBefore, revision.tree);
    if (build.site) await store.sites.write(transaction, id, version, siteBefore, build.site.files);
    const problems = build.site ? null : JSON.stringify(build.problems);
    await transaction
      .insertInto('versions')
      .values({ projectId: id, version, message, problems, pins: pinsHash, createdAt: current.updatedAt })
      .execute();
    const pointers = { version, workingVersion: build.site ? version : current.workingVersion };
    await transaction.updateTable('projects').set(pointers).where('id', '=', id).execute();
    await chargeProject(transaction, store.quotas, id, { projects: version === 1 ? 1 : 0, bytes });
    return { ...current, ...pointers };
  });

  store.sources.remember(id, version, revision.tree);
  if (build.site) store.sites.remember(id, version, build.site.files);
  store.events.emit('project', id);
  return saved;
}
