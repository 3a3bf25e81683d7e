import { afterAll, expect, test } from 'vitest';
import { app, openBuilder, starterFiles } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

const main = 'src/main.tsx';
const modules = {
  'src/ui/Named.tsx': 'export const Named = 1, other = 2',
  'src/ui/Plain.tsx': 'export default function Plain() {}\nexport const other = 2',
  'src/Kit/index.ts': '',
  'src/twin.ts': '',
  'src/TWIN.ts': '',
};

test.each([
  [`import './UI/named'`, `import './ui/Named'`],
  [`import "@/ui/named.js"`, `import "@/ui/Named.js"`],
  [`import('../src/kit')`, `import('../src/Kit')`],
  [`export { Named, other } from './ui/named'`, `export { Named, other } from './ui/Named'`],
  [`import Named from './ui/named'; Named()`, `import { Named } from './ui/Named'; Named()`],
  [
    `import Named, { other } from './ui/Named'; Named(other)`,
    `import { Named, other } from './ui/Named'; Named(other)`,
  ],
  [`import { Plain } from './ui/Plain'; Plain()`, `import Plain from './ui/Plain'; Plain()`],
  [
    `import { other, Plain as P } from './ui/Plain'; P(other)`,
    `import { other, default as P } from './ui/Plain'; P(other)`,
  ],
])('%s is fixed, and nothing else in the file changes', async (wrong, right) => {
  const file = (code) => `\uFEFF// é😀\r\n${code}\r\n`;
  const { fixes } = await builder.build(app(file(wrong), modules));
  expect(fixes).toEqual([
    { path: main, line: 2, message: expect.stringMatching(/^(Changed|Made)/), content: file(right) },
  ]);
  expect(await builder.build(app(file(right), modules))).toMatchObject({ problems: [], fixes: undefined });
});

test.each([
  `import './Twin'`,
  `import Other from './ui/Named'; Other()`,
  `import { Simple } from './ui/Plain'; Simple()`,
  `import Named, * as all from './ui/Named'; Named(all)`,
  `import Car from 'lucide-react'; Car()`,
  Buffer.from(`import './ui/named' // é`, 'latin1'),
])('%s stays a problem', async (code) => {
  expect(await builder.build(app(code, modules))).toMatchObject({ problems: [{ path: main }], fixes: undefined });
});

test.each([
  ['as it is', (text) => text],
  ['with tabs, CRLF and a mark', (text) => `\uFEFF${text.replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`],
])("packages that were dropped from the starter's package.json, %s, are put back", async (_, save) => {
  const files = starterFiles();
  const whole = String(files['package.json']);
  const without = whole.replace(/ +"(react-router-dom|tailwindcss)".*\n/g, '');
  const { site, fixes } = await builder.build({ ...files, 'package.json': save(without) });
  expect(site).toBeDefined();
  expect(fixes).toMatchObject([
    { path: 'package.json', content: save(whole), message: expect.stringMatching(/^Added react-router-dom/) },
  ]);
});

test('a package.json with no dependencies gets them', async () => {
  const { fixes } = await builder.build(app(`import 'clsx'`, { 'package.json': '{"name":"a"}' }));
  const { clsx } = JSON.parse(starterFiles()['package.json']).dependencies;
  expect(JSON.parse(fixes[0].content)).toEqual({ name: 'a', dependencies: { clsx } });
});

test.each([
  ['{\n"a": 1\n"b": 2}', 3, /not valid JSON/],
  ['{\n// note\n}', 2, /not valid JSON/],
  ['', 1, /not valid JSON/],
  ['{"dependencies": []}', 1, /wrong shape/],
])('the package.json %j is a problem', async (text, line, message) => {
  const { problems, fixes } = await builder.build(app(`import 'clsx'`, { 'package.json': text }));
  expect(problems).toEqual([{ path: 'package.json', line, message: expect.stringMatching(message) }]);
  expect(fixes).toBeUndefined();
});
