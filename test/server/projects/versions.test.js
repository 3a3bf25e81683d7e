import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { useSetherion } from '../../support/server.js';
import { allPages, notesOf, readText } from './reading.js';

const server = useSetherion();
const broken = 'export default function App() {\n  return <h1>;\n}\n';

test('a version that does not build is saved, but is neither previewed nor published', async () => {
  const project = await server.owner.project();
  const preview = async () => (await server.visit(project.previewUrl)).text;
  const before = await preview();
  const result = await project.write({ 'src/App.tsx': broken });
  expect(result).toMatchObject({ version: 2, working: false, message: expect.stringMatching(/stays on version 1/) });
  expect(result.problems[0]).toEqual({ path: 'src/App.tsx', line: expect.any(Number), message: expect.any(String) });
  expect(await project.call('get_project')).toMatchObject({ project: { working: false }, problems: result.problems });
  expect(await readText(project, 'src/App.tsx')).toBe(broken);
  expect(await preview()).toBe(before);
  expect(await project.refused('publish_project')).toMatch(/src\/App.tsx.*publish version 1/s);

  expect(await project.write({ 'src/App.tsx': appSaying('Mended') })).toMatchObject({ version: 3, working: true });
  expect(await preview()).not.toBe(before);
  expect(await project.call('restore_version', { version: 2 })).toMatchObject({
    working: false,
    problems: result.problems,
  });
});

test('restoring makes a new version, loses no history and leaves the live app', async () => {
  const project = await server.owner.project();
  const first = (await server.visit(project.previewUrl)).text;
  const changes = [
    { path: 'src/App.tsx', content: appSaying('Two') },
    { path: 'notes/deep/a.txt', content: 'a' },
  ];
  await project.call('change_files', { changes, message: 'Say two' });
  const { url } = await project.call('publish_project');

  expect(await project.call('restore_version', { version: 1 })).toMatchObject({
    version: 3,
    working: true,
    publishedVersion: 2,
    message: expect.stringMatching(/still shows version 2/),
  });
  expect((await project.call('get_diff', { from: 1, to: 3 })).diff).toBe('');
  expect(await notesOf(project, 2)).toEqual({ 'notes/deep/a.txt': 'a' });
  expect((await server.visit(project.previewUrl)).text).toBe(first);
  expect((await server.visit(url)).text).not.toBe(first);
  expect(await allPages(project, 'list_versions', 'versions')).toMatchObject([
    { version: 3, message: 'Restore version 1', published: false },
    { version: 2, message: 'Say two', published: true },
    { version: 1, working: true, published: false },
  ]);
});

test('a version that does not exist is refused with those that do', async () => {
  const project = await server.owner.project();
  for (const tool of ['list_files', 'restore_version', 'publish_project']) {
    expect(await project.refused(tool, { version: 2 ** 40 })).toMatch(/from 1 to 1/);
  }
  expect(await project.refused('get_diff', { from: 2 })).toMatch(/from 1 to 1/);
});

/** The files after a call's changes, or undefined if one of them cannot apply. */
function expectedAfter(before, changes) {
  const files = { ...before };
  for (const { path, content, find, replace, move_to } of changes) {
    const text = files[path];
    delete files[path];
    if (content !== undefined) files[path] = content;
    else if (text === undefined || move_to in files) return undefined;
    else if (move_to) files[move_to] = text;
    else if (find) {
      if (text.split(find).length !== 2) return undefined;
      const isThereAlready = replace.includes(find) && replace.trim() !== find && text.includes(replace);
      if (isThereAlready) return undefined;
      files[path] = text.split(find).join(replace);
    }
  }
  return files;
}

test('after any run of changes and restores, every version reads back whole, after a restart too', async () => {
  const path = fc.constantFrom('notes/a', 'notes/b c', 'notes/é/d');
  const text = fc.string({ unit: fc.constantFrom('x', 'y', '🙂', '\r\n'), maxLength: 4 });
  const change = fc.oneof(
    { arbitrary: fc.record({ path, content: text }), weight: 4 },
    fc.record({ path, find: fc.constantFrom('x', '🙂'), replace: text }),
    fc.record({ path, move_to: path }),
    fc.record({ path, delete: fc.constant(true) }),
  );
  const step = fc.oneof({ arbitrary: fc.array(change, { minLength: 1, maxLength: 3 }), weight: 4 }, fc.nat());

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
      const project = await server.owner.project();
      const history = [{}];
      for (const changes of steps) {
        const restored = Array.isArray(changes) ? undefined : changes % history.length;
        const next = history[restored] ?? expectedAfter(history.at(-1), changes);
        const call =
          restored === undefined ? ['change_files', { changes }] : ['restore_version', { version: restored + 1 }];
        if (next) expect((await project.call(...call)).version).toBe(history.push(next));
        else await project.refused(...call);
      }
      expect(await notesOf(project)).toEqual(history.at(-1));
      await server.restart();
      for (const [index, files] of history.entries()) expect(await notesOf(project, index + 1)).toEqual(files);
    }),
    { seed: 2, numRuns: 4, endOnFailure: true },
  );
});
