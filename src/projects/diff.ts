import { setImmediate } from 'node:timers/promises';
import { formatPatch, OMIT_HEADERS, structuredPatch } from 'diff';
import { textOf } from '../core/text.ts';
import { changedPaths, type Files, readOne } from '../core/tree.ts';

/** Finding the shortest diff is quadratic in its length. Past this many lines a file is shown as rewritten. */
const longestEdit = 1000;

export async function unifiedDiff(before: Files, after: Files): Promise<string> {
  const textIn = async ({ tree, read }: Files, path: string) => {
    const ref = tree.get(path);
    return ref ? textOf(await readOne(read, ref.hash)) : '';
  };

  let diff = '';
  for (const path of changedPaths(before.tree, after.tree)) {
    const oldName = before.tree.has(path) ? `a/${path}` : '/dev/null';
    const newName = after.tree.has(path) ? `b/${path}` : '/dev/null';
    const [oldText, newText] = [await textIn(before, path), await textIn(after, path)];
    diff +=
      oldText === undefined || newText === undefined
        ? `Binary files ${oldName} and ${newName} differ\n`
        : `--- ${oldName}\n+++ ${newName}\n${hunks(oldText, newText)}`;
    await setImmediate();
  }
  return diff;
}

function hunks(oldText: string, newText: string): string {
  if (oldText === newText) return '';
  const patch = structuredPatch('', '', oldText, newText, '', '', { context: 3, maxEditLength: longestEdit });
  if (patch) return formatPatch(patch, OMIT_HEADERS);
  const [removed, added] = [wholeFile('-', oldText), wholeFile('+', newText)];
  return `@@ ${removed.range} ${added.range} @@\n${removed.lines}${added.lines}`;
}

function wholeFile(sign: string, text: string) {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const unterminated = text !== '' && !text.endsWith('\n') ? '\n\\ No newline at end of file\n' : '';
  return {
    range: `${sign}${Math.min(lines.length, 1)},${lines.length}`,
    lines: lines.map((line) => sign + line).join('') + unterminated,
  };
}
