import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { allPages, pathsOf, readText } from './reading.js';

const server = useSetherion();

test('a file reads back exactly as it was written', async () => {
  const project = await server.owner.project();
  const content = '\uFEFFcafe\u0301 𝒳🙂\r\n\ttrailing  \r\n\rlast';
  await project.write({ 'notes/a.txt': content });
  expect(await project.call('read_file', { path: 'notes/a.txt' })).toMatchObject({
    content,
    bytes: Buffer.byteLength(content),
    total: [...content].length,
    nextOffset: null,
  });
  expect((await project.call('read_file', { path: 'notes/a.txt', offset: 8 })).content).toMatch(/^🙂\r\n/);
  expect((await project.call('read_file', { path: 'notes/a.txt', offset: 999 })).content).toBe('');
});

test('the pages of any text join to the whole', async () => {
  const project = await server.owner.project();
  const unit = fc.constantFrom('a', '"', '\\', '\u0001', '\r\n', '🙂', 'é', '\uFEFF', '\u2028');
  const run = fc.tuple(fc.string({ unit, minLength: 1, maxLength: 3 }), fc.integer({ min: 0, max: 20_000 }));
  const text = fc.array(run, { maxLength: 4 }).map((runs) => runs.map(([part, times]) => part.repeat(times)).join(''));
  await fc.assert(
    fc.asyncProperty(text, async (content) => {
      await project.write({ 'notes/a.txt': content });
      expect((await readText(project, 'notes/a.txt')) === content).toBe(true);
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});

describe('search', () => {
  test('finds plain text in any case, once a line, whatever the line ends and accents', async () => {
    const project = await server.owner.project();
    await project.write({
      'notes/a.txt': '\uFEFFZebré zebré\r\nnone\r\n  ZEBRÉ (a.*)\r\n',
      'notes/b.txt': 'zebre\u0301',
      'notes/c.dat': 'zebré\0',
    });
    const search = (query) => allPages(project, 'search_files', 'matches', { query });
    const first = { path: 'notes/a.txt', line: 1, text: 'Zebré zebré' };
    const third = { path: 'notes/a.txt', line: 3, text: '  ZEBRÉ (a.*)' };
    expect(await search('zebré')).toEqual([first, third, { path: 'notes/b.txt', line: 1, text: 'zebre\u0301' }]);
    expect(await search('(a.*)')).toEqual([third]);
    expect(await search('zebré\nnone')).toEqual([first]);
    await project.write({ 'notes/a.txt': 'changed' });
    expect(await search('(a.*)')).toEqual([]);
  });

  test('shows the match on a very long line', async () => {
    const project = await server.owner.project();
    await project.write({ 'notes/a.txt': `${'🙂'.repeat(50_000)}!needle${'🙂'.repeat(50_000)}` });
    const [{ text }] = await allPages(project, 'search_files', 'matches', { query: 'needle' });
    expect([text.includes('needle'), text.isWellFormed(), [...text].length <= 240]).toEqual([true, true, true]);
  });
});

describe('no result passes 40,000 characters', () => {
  test('with paths, lines and messages that grow when escaped', async () => {
    const project = await server.owner.project();
    const before = await pathsOf(project);
    const changes = Array.from({ length: 150 }, (_, n) => ({
      path: `notes/${'"'.repeat(220)}${n}`,
      content: `needle${'\u0001'.repeat(300)}`,
    }));
    await project.call('change_files', { changes });
    for (let n = 0; n < 14; n++) {
      await project.call('change_files', { changes: [changes[n]], message: '\u0001'.repeat(500) });
    }
    expect(await pathsOf(project)).toHaveLength(before.length + 150);
    expect(await allPages(project, 'search_files', 'matches', { query: 'needle' })).toHaveLength(150);
    expect(await allPages(project, 'list_versions', 'versions')).toHaveLength(16);
    expect((await allPages(project, 'get_diff', 'diff', { to: 2 })).match(/^\+needle/gm)).toHaveLength(150);
  });

  test.each([
    ['one huge problem', `import './${'x'.repeat(60_000)}';`],
    ['many problems', Array.from({ length: 400 }, (_, n) => `import './${'\\"'.repeat(200)}${n}';`).join('\n')],
  ])('with the longest notes and %s', async (_, source) => {
    const project = await server.owner.project();
    await project.call('update_project', { knowledge: '"'.repeat(10_000) });
    const written = await project.write({ 'src/main.tsx': source });
    expect(written.working).toBe(false);
    for (const result of [written, await project.call('get_project'), await project.refused('publish_project')]) {
      expect(JSON.stringify(result).length).toBeLessThanOrEqual(40_000);
    }
  });
});
