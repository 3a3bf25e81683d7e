import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { allPages, pathsOf } from './reading.js';

const server = useSetherion();

/** The files after Git itself has applied the diff to them. */
function applied(files, diff) {
  const folder = mkdtempSync(join(tmpdir(), 'setherion-diff-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    if (diff) execFileSync('git', ['-c', 'core.autocrlf=false', 'apply'], { cwd: folder, input: diff, stdio: 'pipe' });
    const found = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(found.map((file) => [relative(folder, file), readFileSync(file, 'utf8')]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test('Git can apply the diff between any two versions, either way', async () => {
  const project = await server.owner.project();
  const unit = fc.constantFrom('a\n', 'b\n', 'a\r\n', '\n', '-- a/x\n', '\\ x\n', '\uFEFF', '🙂', '\r');
  const path = fc.constantFrom('notes/a', 'notes/two words.txt', 'notes/é "q"/b');
  const files = fc.dictionary(path, fc.oneof(fc.constant(''), fc.string({ unit }), fc.string({ unit, minLength: 12 })));
  let before = {};
  for (const after of await fc.sample(files, { seed: 3, numRuns: 30 })) {
    const { version } = await project.call('change_files', {
      changes: [
        ...Object.keys(before).map((path) => ({ path, delete: true })),
        ...Object.entries(after).map(([path, content]) => ({ path, content })),
        { path: 'index.html', move_to: 'index.html' },
      ],
    });
    expect(applied(before, await allPages(project, 'get_diff', 'diff'))).toEqual(after);
    const back = await allPages(project, 'get_diff', 'diff', { from: version, to: version - 1 });
    expect(applied(after, back)).toEqual(before);
    before = after;
  }
});

test('a long rewrite applies from its pages, and a binary file is only named', async () => {
  const project = await server.owner.project();
  const lines = (word) => Array.from({ length: 3000 }, (_, n) => `${word} ${n}`).join('\r\n');
  await project.write({ 'notes/long.txt': lines('old') });
  const after = { 'notes/a-empty.txt': '', 'notes/long.txt': lines('new') };
  await project.write({ ...after, 'notes/b.dat': '\0' });
  const diff = await allPages(project, 'get_diff', 'diff');
  expect(diff).toContain('Binary files /dev/null and b/notes/b.dat differ');
  expect(applied({ 'notes/long.txt': lines('old') }, diff)).toEqual(after);
});

test("the first version's diff makes every file", async () => {
  const project = await server.owner.project();
  expect(Object.keys(applied({}, await allPages(project, 'get_diff', 'diff'))).sort()).toEqual(await pathsOf(project));
});
