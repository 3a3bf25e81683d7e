import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { app, inputOf, openBuilder } from './support.js';

function open(options) {
  const builder = openBuilder(options);
  onTestFinished(() => builder.close());
  return builder;
}

const project = ({ classes = 'p-1', text = 'Hi', names = ['twMerge'] } = {}) =>
  app(`import './a.css'; import './view'`, {
    'src/a.css': '@import "tailwindcss";',
    'src/view.ts': `import { ${names} } from 'tailwind-merge'; console.log(${names}, "${classes}", "${text}")`,
    'src/unused.ts': 'not even code',
    'public/film.mp4': 'large',
  });

const cachedFiles = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test('only files that are needed and new are read, and a change of text renames only the entry', async () => {
  const { build } = open();
  const first = await build(project());
  expect(first.read).toEqual(['index.html', 'src/main.tsx', 'src/a.css', 'src/view.ts']);
  const second = await build(project({ text: 'Hello there' }));
  expect(second.read).toEqual(['src/view.ts']);
  const renamed = Object.keys(second.served).filter((path) => !(path in first.served));
  expect(renamed).toEqual([expect.stringMatching(/^_assets\/index-\w+\.js$/)]);
});

test('the output does not depend on what was built before, or on the order of files', async () => {
  const variant = fc.record({
    classes: fc
      .subarray(['p-1', 'md:flex', 'text-red-500', 'var(--color-sky-200)', 'animate-spin', 'min-[9px]:m-1'])
      .map((list) => list.join(' ')),
    names: fc.subarray(['twMerge', 'twJoin'], { minLength: 1 }),
  });
  const projects = (await fc.sample(variant, { seed: 3, numRuns: 12 })).map(project);
  const [forwards, backwards] = [open(), open()];
  const reversed = (files) => Object.fromEntries(Object.entries(files).reverse());
  const [expected, actual] = await Promise.all([
    Promise.all(projects.map((files) => forwards.build(files))),
    Promise.all(
      projects
        .toReversed()
        .map(reversed)
        .map((files) => backwards.build(files)),
    ),
  ]);
  expect(actual.reverse().map(({ site }) => [...site.files])).toEqual(expected.map(({ site }) => [...site.files]));
});

test('a byte-order mark and CRLF change nothing in scripts and styles', async () => {
  const { build } = open();
  const files = app('import "./a.css"\nconsole.log(`a\nb`)\n', { 'src/a.css': 'a {\n  color: red;\n}\n' });
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect([...(await build(Object.fromEntries(saved))).site.files]).toEqual([...(await build(files)).site.files]);
});

test('the disk cache is reused after a restart, and rebuilt when damaged, deleted or unwritable', async () => {
  const { build, cacheDir } = open();
  const { site } = await build(project());
  const afterRestart = async () => expect((await open({ cacheDir }).build(project())).site.files).toEqual(site.files);
  const inodes = () => cachedFiles(cacheDir).map((path) => statSync(path).ino);
  const before = inodes();
  expect(before).not.toEqual([]);
  await afterRestart();
  expect(inodes()).toEqual(before);

  for (const path of cachedFiles(cacheDir)) truncateSync(path, statSync(path).size - 5);
  await afterRestart();
  rmSync(cacheDir, { recursive: true });
  await afterRestart();
  expect(inodes()).toHaveLength(before.length);
  rmSync(cacheDir, { recursive: true });
  writeFileSync(cacheDir, 'a file where the folder should be');
  await afterRestart();
});

test('a build past its time limit is a problem, and the one behind it succeeds', async () => {
  const { builder, build } = open({ timeLimitMs: 5000 });
  const stuck = builder.build({ files: inputOf(app('')).files, read: () => new Promise(() => {}) });
  const next = build(app('console.log(1)'));
  expect((await stuck).problems).toEqual([
    { path: 'index.html', line: 1, message: expect.stringMatching(/limit of 5 seconds/) },
  ]);
  expect((await next).problems).toEqual([]);
});

test('a file that crashes the parser is a problem, and the build behind it succeeds', async () => {
  const { build } = open();
  const nested = `x = ${'['.repeat(200_000)}${']'.repeat(200_000)}`;
  const [crashed, next] = await Promise.all([build(app(nested)), build(app('console.log(1)'))]);
  expect(crashed.problems).toEqual([expect.objectContaining({ message: expect.stringMatching(/nested/) })]);
  expect(next.problems).toEqual([]);
});

test("a failed read is the caller's error and not the app's problem", async () => {
  const { builder, build } = open();
  const read = () => Promise.reject(new Error('The database is away'));
  await expect(builder.build({ files: inputOf(app('')).files, read })).rejects.toThrow('The database is away');
  expect((await build(app(''))).problems).toEqual([]);
});

test('closing refuses the running build and those that wait', async () => {
  const { builder } = open();
  const reading = Promise.withResolvers();
  const input = { files: inputOf(app('')).files, read: () => new Promise(reading.resolve) };
  const builds = Promise.allSettled([builder.build(input), builder.build(input)]);
  await reading.promise;
  await builder.close();
  expect((await builds).map(({ reason }) => reason.code)).toEqual(['unavailable', 'unavailable']);
});

test('the server loads no package to build, and an idle builder does not keep it alive', () => {
  const code = `import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (url.includes('node_modules') && console.log(url), next(url, context)) });
    const { createBuilder } = await import(${JSON.stringify(new URL('../../src/build/builder.ts', import.meta.url))});
    const { problems } = await createBuilder({ cacheDir: ${JSON.stringify(open().cacheDir)} }).build({ files: new Map() });
    console.log(problems[0].path);`;
  expect(
    execFileSync(process.execPath, ['--input-type=module', '-e', code], { encoding: 'utf8', timeout: 30_000 }),
  ).toBe('index.html\n');
});
