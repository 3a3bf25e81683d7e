import { setImmediate } from 'node:timers/promises';
import { formatPatch, type StructuredPatchHunk, structuredPatch } from 'diff';
import { LRUCache } from 'lru-cache';
import { textOf } from '../core/text.ts';
import { changedPaths, eachFile, type Files } from '../core/tree.ts';
import type { Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { filesOf } from './versions.ts';

/** Finding the shortest diff is quadratic in its length. Past this many lines a file is shown as rewritten. */
const longestEdit = 1000;

/** How long to compare before other requests get their turn. */
const turnMilliseconds = 10;

/** Versions never change, and each page of a long diff would otherwise compare everything again. */
const recentDiffs = new LRUCache<string, string>({ maxSize: 16_000_000, sizeCalculation: (diff) => diff.length + 200 });

/** Version 0 is no files at all. */
export async function diffOf(store: Store, project: Project, from: number, to: number): Promise<string> {
  const key = `${project.id}/${from}/${to}`;
  const known = recentDiffs.get(key);
  if (known !== undefined) return known;
  const after = await filesOf(store, project, to);
  const before = from === 0 ? { ...after, tree: new Map() } : await filesOf(store, project, from);
  const diff = await unifiedDiff(before, after);
  recentDiffs.set(key, diff);
  return diff;
}

/** In Git's dialect, which is the one that can add or delete an empty file. */
async function unifiedDiff(before: Files, after: Files): Promise<string> {
  const paths = changedPaths(before.tree, after.tree);
  const [nextOld, nextNew] = [textsInTurn(before, paths), textsInTurn(after, paths)];
  // Binary files are named ahead of every patch, where Git skips them rather than refuses the whole diff.
  let binaries = '';
  let patches = '';
  let turnStart = performance.now();

  for (const path of paths) {
    const [isCreate, isDelete] = [!before.tree.has(path), !after.tree.has(path)];
    const [oldFileName, newFileName] = [isCreate ? '/dev/null' : `a/${path}`, isDelete ? '/dev/null' : `b/${path}`];
    const [oldText, newText] = [isCreate ? '' : await nextOld(), isDelete ? '' : await nextNew()];
    if (oldText === undefined || newText === undefined) {
      binaries += `Binary files ${oldFileName} and ${newFileName} differ\n`;
    } else {
      const names = { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined };
      patches += formatPatch({ ...names, isGit: true, isCreate, isDelete, hunks: hunksBetween(oldText, newText) });
    }
    if (performance.now() - turnStart > turnMilliseconds) {
      await setImmediate();
      turnStart = performance.now();
    }
  }
  return binaries + patches;
}

/** Each call gives the text of the next of `paths` that these files have, or undefined if it is binary. */
function textsInTurn({ tree, read }: Files, paths: string[]): () => Promise<string | undefined> {
  const wanted = new Set(paths);
  const files = eachFile({ tree: new Map(tree.entries().filter(([path]) => wanted.has(path))), read });
  return async () => textOf((await files.next()).value[1]);
}

function hunksBetween(oldText: string, newText: string): StructuredPatchHunk[] {
  if (oldText === newText) return [];
  const options = { context: 3, maxEditLength: longestEdit };
  const patch = oldText && newText && structuredPatch('', '', oldText, newText, '', '', options);
  if (patch) return patch.hunks;
  const [removed, added] = [wholeFile('-', oldText), wholeFile('+', newText)];
  const lines = removed.lines.concat(added.lines);
  return [{ oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines }];
}

function wholeFile(sign: string, text: string) {
  const lines = text.split('\n').map((line) => sign + line);
  if (lines.at(-1) === sign) return { count: lines.length - 1, lines: lines.slice(0, -1) };
  return { count: lines.length, lines: [...lines, '\\ No newline at end of file'] };
}
