import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Builder } from '../build/types.ts';
import { parseJson } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { clip, count } from '../core/text.ts';
import { type Contents, changedPaths, type FileRef, lightBatches, type Tree } from '../core/tree.ts';
import type { Revision } from '../projects/changes.ts';
import { insertProject } from '../projects/create.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { ProjectKey } from '../projects/find.ts';
import { inTurn, refuseWhileEditing } from '../projects/lock.ts';
import { normalizePath, refuseClashes } from '../projects/paths.ts';
import { buildRevision, saveVersion, staleVersion } from '../projects/save.ts';
import { refuseOversize } from '../projects/sizes.ts';
import { filesOf, pinsOf, problemsOf } from '../projects/versions.ts';
import type { Written } from '../projects/write.ts';
import { writeBlobs } from '../store/blobs.ts';
import { requireRoom } from '../store/quotas.ts';
import type { Store } from '../store/store.ts';
import { type HashedEntry, hashEntries, heldBytes } from './hash-entries.ts';
import { byPath, type Entry, removalsFile, selectFiles, wrappingFolders } from './select.ts';
import { addsOnlySupplied } from './supplied.ts';

export interface Imported extends Written {
  changed: boolean;
  notes: string[];
}

export async function importAsProject(
  deps: ProjectDeps,
  userId: string,
  entries: Entry[],
  name?: string,
): Promise<Imported> {
  const wrapping = wrappingFolders(entries);
  const { files } = await selectFiles(entries, wrapping.length);
  const next = await buildAsGiven(deps, await layOver(deps.store, new Map(), files, { userId }));
  name ??= clip(
    wrapping
      .at(-1)
      ?.normalize()
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim() || 'Imported app',
    limits.nameCharacters,
  );
  const message = `Import ${count(files.size, 'file')}`;
  const project = await insertProject(deps, { userId, name, knowledge: '' }, { ...next, message });
  return { project, problems: next.build.problems, notes: next.build.notes ?? [], changed: true };
}

export function importAsVersion(
  deps: ProjectDeps,
  key: ProjectKey,
  entries: Entry[],
  { message, baseVersion, changesOnly }: { message?: string; baseVersion?: number; changesOnly?: boolean },
): Promise<Imported> {
  const { store } = deps;
  return inTurn(store.db, key, async (project) => {
    await refuseWhileEditing(store.db, project);
    if (baseVersion !== undefined && baseVersion !== project.version) throw staleVersion(baseVersion, project);
    const { tree } = await filesOf(store, project);
    const { files, covers } = await (changesOnly ? selectChanges(entries) : selectFiles(entries));
    const kept = new Map(tree.entries().filter(([path]) => !covers(path)));
    const revision = await layOver(store, kept, files, { userId: project.userId, stored: tree });
    const changed = changedPaths(tree, revision.tree);
    if (changed.length === 0 || (await addsOnlySupplied(deps, project, revision.tree, changed))) {
      return { project, problems: await problemsOf(store, project), notes: [], changed: false };
    }

    const next = await buildAsGiven(deps, revision, await pinsOf(store, project));
    message ||= clip(`Import ${changed.join(', ')}`, 120);
    const saved = await saveVersion(store, project, { ...next, message });
    return { project: saved, problems: next.build.problems, notes: next.build.notes ?? [], changed: true };
  });
}

/** A zip of changes has its paths as the project has them, and speaks only of those that it names. */
async function selectChanges(entries: Entry[]) {
  const files = byPath(entries.map((entry) => ({ entry, path: entry.name })));
  const list = await files.get(removalsFile)?.read();
  files.delete(removalsFile);
  const removed = new Set(list && parseRemovals(list).map(normalizePath));
  return { files, covers: (path: string) => removed.has(path) };
}

function parseRemovals(list: Uint8Array): string[] {
  try {
    const paths = parseJson(list);
    if (Array.isArray(paths) && paths.length <= limits.filesInProject) return z.array(z.string()).parse(paths);
  } catch {
    // Refused below, under the file's own name.
  }
  throw new Refusal('invalid_input', `${removalsFile} is not a JSON list of a project's paths: correct it.`);
}

interface Destination {
  userId: string;
  /** The files of its newest version, unless the project is new. */
  stored?: Tree;
}

/** `files` over `kept`. New contents go with the revision if they are light, and else into the store at once. */
async function layOver(store: Store, kept: Tree, files: Map<string, Entry>, { userId, stored }: Destination) {
  refuseOversize(new Map<string, { bytes: number }>([...kept, ...files]));
  refuseClashes(kept, [...files.keys()]);
  const [tree, fresh]: [Map<string, FileRef>, HashedEntry[]] = [new Map(kept), []];
  for (const [path, entry] of await hashEntries(files)) {
    tree.set(path, { hash: entry.hash, bytes: entry.bytes });
    if (stored?.get(path)?.hash !== entry.hash) fresh.push(entry);
  }
  const bytes = fresh.reduce((sum, entry) => sum + entry.bytes, 0);
  if (bytes <= heldBytes) return { tree, added: await contentsOf(fresh) };

  // Until it is collected, content that no version came to use would take room that no quota counts.
  await requireRoom(store.db, store.quotas, userId, { projects: stored ? 0 : 1, bytes });
  // In short transactions, since on SQLite every other request waits for one.
  for (const batch of lightBatches(fresh, (entry) => entry.bytes)) {
    const contents = await contentsOf(batch);
    await store.db.transaction().execute((transaction) => writeBlobs(transaction, contents));
    await setImmediate();
  }
  return { tree, added: new Map() };
}

async function contentsOf(entries: HashedEntry[]): Promise<Contents> {
  const contents = new Map<string, Uint8Array>();
  for (const { hash, read } of entries) contents.set(hash, await read());
  return contents;
}

/** The builder's fixes are dropped, since a person's files must come back out as they went in. */
function buildAsGiven({ store, builder }: ProjectDeps, revision: Revision, pins?: string) {
  const build: Builder['build'] = async (input) => ({ ...(await builder.build(input)), fixes: [] });
  return buildRevision(store, { ...builder, build }, revision, pins);
}
