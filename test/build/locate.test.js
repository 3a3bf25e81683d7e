import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { app, inputOf, openBuilder, visit } from './support.js';

const builder = openBuilder();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([builder.close(), browser.close()]));

/** The places of the frames of the first error that the app throws in Chromium. */
async function placesOf(files) {
  const { served, problems } = await builder.build(files);
  expect(problems).toEqual([]);
  const stack = await visit(browser, served, '/', async (page) => {
    await expect.poll(async () => (await page.pageErrors()).length, { timeout: 15_000 }).toBeGreaterThan(0);
    return (await page.pageErrors())[0].stack;
  });
  const frames = Array.from(stack.matchAll(/:\d+\/(\S+):(\d+):(\d+)/g), ([, path, line, column]) => ({
    path,
    line: Number(line),
    column: Number(column),
  }));
  return (await builder.builder.locate(inputOf(files), frames)).map((place) => place && `${place.path}:${place.line}`);
}

test('an error in a lazy page is at its line, and frames of packages are nowhere', async () => {
  const places = await placesOf(
    app(
      `import { createRoot } from 'react-dom/client';
      const { default: Page } = await import('./Page');
      createRoot(document.getElementById('root')).render(<Page />);`,
      {
        'src/Page.tsx': `\uFEFFimport {\r\n  total,\r\n} from './sum';\r\ninterface P {}\r\nexport default (p: P) => (\r\n<p title="é😀">\r\n{total(p)}\r\n</p>);`,
        'src/sum.ts':
          'export const text = `a\nb`;\nexport function total(p) {\n  return p\n    .items\n    .length;\n}',
      },
    ),
  );
  expect(places.slice(0, 3)).toEqual(['src/sum.ts:6', 'src/Page.tsx:7', undefined]);
});

test.each([
  ['an inline script', { 'index.html': '<p>\n<script type="module">\n\nnull.a</script>' }, 'index.html:4'],
  ['a public script', { 'index.html': '<script src="/a.js"></script>', 'public/a.js': '\nnull.a' }, 'public/a.js:2'],
  ['code that needs helpers', app('{ using a = null; }\n\nnull.a;\nconsole.log(1)'), 'src/main.tsx:3'],
])('an error in %s is at its line', async (_, files, place) => {
  expect((await placesOf(files))[0]).toBe(place);
});

test('whatever stands before it, a statement is found at its line', async () => {
  const filler = fc.constantFrom(
    '',
    '// é😀',
    'console.log("😀", `\n`);',
    'interface A {\n}',
    'import {\n} from "./a";',
  );
  const property = fc.asyncProperty(fc.array(filler), fc.constantFrom('\n', '\r\n'), async (lines, end) => {
    const source = [...lines, 'document.marked();', 'console.log(2);'].join('\n');
    const files = app(source.replaceAll('\n', end), { 'src/a.ts': 'console.log(`\n`)' });
    const [path, script] = Object.entries((await builder.build(files)).served).find(([name]) => name.endsWith('.js'));
    const before = String(script).split('marked')[0].split('\n');
    const frame = { path, line: before.length, column: before.at(-1).length + 1 };
    expect(await builder.builder.locate(inputOf(files), [frame, { path, line: 1, column: 9 }])).toEqual([
      { path: 'src/main.tsx', line: source.split('\n').length - 1 },
      undefined,
    ]);
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});
