import { randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { notesOf, pathsOf, readText, versionOf } from './reading.js';

const server = useSetherion();

test('the four forms apply in order, as one version', async () => {
  const project = await server.owner.project();
  const result = await project.call('change_files', {
    changes: [
      { path: 'notes/a.txt', content: 'one two', find: null, delete: false },
      { path: 'notes/a.txt', find: 'two', replace: '$& $1' },
      { path: 'notes/a.txt', move_to: 'notes/A.txt' },
      { path: 'notes/gone.txt', content: 'x' },
      { path: 'notes/gone.txt', delete: true },
      { path: 'notes/empty.txt', content: '' },
    ],
  });
  expect(result).toMatchObject({ version: 2, working: true, problems: [], publishedVersion: null });
  expect(await notesOf(project)).toEqual({ 'notes/A.txt': 'one $& $1', 'notes/empty.txt': '' });
});

test('a model may fill in every field, and send the list as JSON text', async () => {
  const project = await server.owner.project();
  const blanks = { content: '', encoding: 'utf8', find: '', replace: '', move_to: '', delete: false };
  const changes = [
    { path: 'notes/a.txt', content: 'one two' },
    { path: 'notes/a.txt', find: ' two' },
    { path: 'notes/a.txt', move_to: 'notes/b.txt' },
    { path: 'notes/gone.txt', content: 'x' },
    { path: 'notes/gone.txt', delete: true },
  ].map((change) => ({ ...blanks, ...change }));
  await project.call('change_files', { changes: JSON.stringify(changes), message: '["A list"]' });
  expect(await notesOf(project)).toEqual({ 'notes/b.txt': 'one' });
  expect((await project.call('list_versions')).versions[0].message).toBe('["A list"]');
  expect(await project.refused('change_files', { changes: '[{"path": "a' })).toContain('must be a list');
  expect(await project.refused('change_files', { changes: JSON.stringify(Array(501).fill(0)) })).toContain('500');
});

test('every spelling of a path is one file', async () => {
  const project = await server.owner.project();
  const spellings = ['./notes/é.txt', '/notes/é.txt', 'notes\\é.txt', ' notes//e\u0301.txt '];
  await project.write(Object.fromEntries(spellings.map((path, index) => [path, `${index}`])));
  expect(await notesOf(project)).toEqual({ 'notes/é.txt': '3' });
  for (const path of spellings) expect(await readText(project, path)).toBe('3');
});

test('base64 content comes back byte for byte through a link', async () => {
  const project = await server.owner.project();
  const bytes = Buffer.concat([Buffer.from([0]), randomBytes(999)]);
  const base64 = bytes.toString('base64');
  for (const content of [base64, base64.replace(/.{76}/g, '$&\r\n'), `data:image/png;base64,${base64}`]) {
    await project.call('change_files', { changes: [{ path: 'public/a.png', content, encoding: 'base64' }] });
    const file = await project.call('read_file', { path: 'public/a.png' });
    expect(file).toMatchObject({ type: 'image/png', bytes: 1000 });
    expect(file).not.toHaveProperty('content');
    expect((await server.visit(file.downloadUrl)).bytes).toEqual(bytes);
  }
});

describe('a refused change saves nothing of its call', () => {
  const notes = { 'notes/a.txt': 'same\nother\nsame\n', 'notes/b.txt': 'b' };
  let project;
  beforeAll(async () => {
    project = await server.owner.project();
    await project.write({ ...notes, 'binary.dat': '\0' });
  });

  test.each([
    [{ path: '../a.txt', content: '' }, '"../a.txt" leaves the project'],
    [{ path: 'C:\\a.txt', content: '' }, 'leaves the project'],
    [{ path: 'notes/a.txt', move_to: 'src/../../a' }, 'leaves the project'],
    [{ path: '', content: '' }, 'names no file'],
    [{ path: 'docs/ ', content: '' }, 'names no file'],
    [{ path: 'docs/.', content: '' }, 'names no file'],
    [{ path: './ a.txt', content: '' }, 'starts with a space'],
    [{ path: 'a\0b', content: '' }, 'control character'],
    [{ path: 'x'.repeat(241), content: '' }, 'over 240 characters'],
    [{ path: '.git/config', content: '' }, 'inside .git'],
    [{ path: 'notes/B.txt', content: '' }, 'differs from "notes/b.txt" only by case'],
    [{ path: 'Notes/c.txt', content: '' }, 'differs from "notes" only by case'],
    [{ path: 'notes', content: '' }, 'clashes with the folder "notes"'],
    [{ path: 'notes/b.txt/c', content: '' }, 'clashes with the file "notes/b.txt"'],
    [{ path: 'notes/a.txt', move_to: 'notes/b.txt' }, 'exists already'],
    [{ path: 'notes/a.md', delete: true }, 'did you mean "notes/a.txt"'],
    [{ path: 'notes/a.txt' }, 'exactly one of'],
    [{ path: 'notes/a.txt', find: 'other' }, 'exactly one of'],
    [{ path: 'notes/a.txt', content: 'x', delete: true }, 'exactly one of'],
    [{ path: 'notes/a.txt', content: 'x', find: 'other', replace: '' }, 'exactly one of'],
    [{ path: 'notes/a.txt', content: 'x', find: '', replace: 'y' }, 'exactly one of'],
    [{ path: 'notes/a.txt', content: 'x', find: '' }, 'exactly one of'],
    [{ path: 'notes/a.txt', content: '', find: '', replace: '', move_to: '', delete: false }, 'exactly one of'],
    [{ path: 'notes', delete: true }, '"notes" is a folder: name each file'],
    [{ path: '@/lib/a.ts', content: 'x' }, 'give the real one, such as "src/lib/a.ts"'],
    [{ path: 'notes/a.txt', find: '', replace: 'x' }, 'find is empty'],
    [{ path: 'notes/a.txt', find: 'absent', replace: 'x' }, 'matches nothing'],
    [{ path: 'notes/a.txt', find: 'same', replace: 'x' }, 'lines 1 and 3'],
    [{ path: 'notes/a.txt', find: 'other', replace: 'eA==', encoding: 'base64' }, 'plain text'],
    [{ path: 'binary.dat', find: 'a', replace: 'b' }, 'not UTF-8 text'],
    [{ path: 'a.png', content: '<svg/>', encoding: 'base64' }, 'not base64'],
    [{ path: 'a.png', content: 'AAAAA==', encoding: 'base64' }, 'not base64'],
    [{ path: 'a.txt', content: '\ud83d' }, 'half of a character'],
  ])('%j', async (change, sentence) => {
    const changes = [{ path: 'notes/first.txt', content: 'x' }, change];
    expect(await project.refused('change_files', { changes })).toContain(sentence);
    expect([await versionOf(project), await notesOf(project)]).toEqual([2, notes]);
  });
});

describe('writers at the same time', () => {
  test('a stale base_version is refused', async () => {
    const project = await server.owner.project();
    const write = (content) =>
      server.owner.rest('POST', `/projects/${project.id}/changes`, {
        base_version: 1,
        changes: [{ path: 'notes/a.txt', content }],
      });
    const answers = (await Promise.all(['0', '1', '2'].map(write))).map(({ json }) => json);
    expect(answers.map(({ code }) => code ?? 'saved').sort()).toEqual(['saved', 'stale_version', 'stale_version']);
    expect(await notesOf(project)).toEqual({ 'notes/a.txt': `${answers.findIndex(({ ok }) => ok)}` });
  });

  test('with no base_version each gets a version, and none is lost', async () => {
    const project = await server.owner.project();
    await project.write({ 'notes/log.txt': 'end' });
    const append = (mark) =>
      project.call('change_files', { changes: [{ path: 'notes/log.txt', find: 'end', replace: `${mark}end` }] });
    const results = await Promise.all([...'123456'].map(append));
    expect(results.map(({ version }) => version).sort()).toEqual([3, 4, 5, 6, 7, 8]);
    expect([...(await readText(project, 'notes/log.txt'))].sort().join('')).toBe('123456den');
  });
});

describe('limits', () => {
  const emptyFiles = (from, length) => Array.from({ length }, (_, n) => ({ path: `notes/${from + n}`, content: '' }));

  test('a file over 25 MB and a call of over 500 changes are refused', async () => {
    const project = await server.owner.project();
    const large = { path: 'notes/large.txt', content: 'x'.repeat(25 * 2 ** 20 + 1) };
    expect(await project.refused('change_files', { changes: [large] })).toMatch(/limit of 25 MB/);
    expect(await project.refused('change_files', { changes: emptyFiles(0, 501) })).toMatch(/more than 500/);
    expect(await project.refused('change_files', { changes: [] })).toMatch(/empty/);
    expect(await versionOf(project)).toBe(1);
  });

  test('a project holds 10,000 files and no more', async () => {
    const project = await server.owner.project();
    for (let held = (await pathsOf(project)).length; held < 10_000; held += 500) {
      await project.call('change_files', { changes: emptyFiles(held, Math.min(500, 10_000 - held)) });
    }
    expect(await project.refused('change_files', { changes: emptyFiles(0, 1) })).toMatch(/at most 10,000 files/);
    expect(new Set(await pathsOf(project)).size).toBe(10_000);
  });
});
