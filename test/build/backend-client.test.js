import { afterAll, expect, test } from 'vitest';
import { app, openBuilder, starterFiles } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

const starter = starterFiles();
const client = Object.keys(starter).filter((path) => path.startsWith('src/lib/backend/'));
const form = 'src/components/SignInForm.tsx';
const usesClient = `import { useUser } from '@/lib/backend'; console.log(useUser)`;
const usesForm = `import { SignInForm } from '@/components/SignInForm'; console.log(SignInForm)`;

test.each([
  [usesClient, client],
  [`import('./lib/backend')`, client],
  [usesForm, [...client, form]],
])('%s builds without the files, and gets them as fixes', async (main, paths) => {
  const given = await builder.build(app(main));
  expect(given.problems).toEqual([]);
  const added = Object.fromEntries(given.fixes.map(({ path, content }) => [path, content]));
  expect(added).toEqual(Object.fromEntries(paths.map((path) => [path, String(starter[path])])));

  const fixed = await builder.build(app(main, added));
  expect(fixed.fixes).toBeUndefined();
  expect(fixed.served).toEqual(given.served);
});

test.each([
  ['another missing file', `import './lib/other'`, {}],
  ['a folder of its own', usesClient, { 'src/lib/backend/session.ts': '' }],
  ['a client of its own', usesForm, { 'src/lib/backend.js': 'export const signIn = 1' }],
])('an app with %s gets nothing added', async (_, main, others) => {
  const { problems, fixes } = await builder.build(app(main, others));
  expect(problems).toMatchObject([{ path: 'src/main.tsx', message: expect.stringContaining('was not found') }]);
  expect(fixes).toBeUndefined();
});
