import { afterAll, expect, test } from 'vitest';
import { app, openBuilder } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

const main = 'src/main.tsx';
const sheet = 'src/a.css';
const script = (code, others) => app(`// é\r\n${code}`, others);
const css = (text, others) => app(`import './a.css'`, { [sheet]: `@import "tailwindcss";\r\n${text}`, ...others });
const page = (text, others) => ({ 'index.html': `<p>\n${text}`, ...others });
const lib = { 'src/lib.ts': 'export const real = 1' };

test.each([
  ['no index.html', { [main]: '' }, 'index.html', 1, /has no index\.html/],
  ['a missing script', page('<script type="module" src="/a.ts"></script>'), 'index.html', 2, /no a\.ts/],
  [
    'TypeScript in a classic script',
    page('<script src="a.ts"></script>', { 'a.ts': '' }),
    'index.html',
    2,
    /type="module"/,
  ],
  ['an inline script', page('<script type="module">\nlet = = 1</script>'), 'index.html', 3, /Syntax error/],
  ['an inline style', page('<style>\na { color: url(a.png) }</style>'), 'index.html', 3, /not found/],
  ['a missing stylesheet', page('<link rel="stylesheet" href="a.css">'), 'index.html', 2, /not found/],
  ['.env as an image', page('<img src=".env">', { '.env': '' }), 'index.html', 2, /private/],
  ['a syntax error after accents', script(`"${'é'.repeat(40)}";\nlet = = 1;\n\n\n\n\n\n`), main, 3, /Syntax error/],
  ['unclosed JSX', script('const a = <p></b>;'), main, 2, /Syntax error/],
  ['a name declared twice', script('let a;\ninterface I {}\nlet a;'), main, 4, /already been declared/],
  ['bad JSON', script(`import './d.json'`, { 'src/d.json': '{\n"a": 1,\n}' }), 'src/d.json', 2, /Syntax error/],
  ['a missing file', script(`import './Lib'`, lib), main, 2, /no src\/Lib/],
  ['a missing lazy file', script(`type A = 1;\n\nimport('@/gone')`), main, 4, /no src\/gone/],
  [
    'a missing export',
    script(`import {\nreal,\nfake } from './lib'; real(fake)`, lib),
    main,
    4,
    /"fake".*one of: real/,
  ],
  ['a missing default', script(`import lib from './lib'; lib()`, lib), main, 2, /no default export/],
  ['a missing re-export', script(`export { fake } from './lib'`, lib), main, 2, /"fake"/],
  ['a missing icon', script(`import { TaxiIcon } from 'lucide-react'; TaxiIcon()`), main, 2, /"TaxiIcon"/],
  ['a missing CommonJS export', script(`import { useNothing } from 'react'; useNothing()`), main, 2, /"useNothing"/],
  ['an export that only development has', script(`import { act } from 'react'; act()`), main, 2, /"act"/],
  ["the server's own package", script(`import 'pg'`), main, 2, /"pg" is not in package.json/],
  ['a module of Node', script(`import 'node:fs'`), main, 2, /part of Node/],
  ['a path out of a package', script(`import 'react/../pg/lib/index.js'`), main, 2, /not a path inside/],
  ['a file of a package that is not code', script(`import 'lucide-react/README.md'`), main, 2, /no browser module/],
  ['a package entry for Node', script(`import 'react-dom/server.node'`), main, 2, /for a browser/],
  ['a path out of the project', script(`import '../../package.json'`), main, 2, /outside the project/],
  ['an alias out of the project', script(`import '@/../../package.json'`), main, 2, /outside the project/],
  ["a file of the server's", script(`import '/src/core/tree.ts'`), main, 2, /not found/],
  ['a URL', script(`import 'https://cdn.example/a.js'`), main, 2, /outside the project/],
  ['.env', script(`import '../.env'`, { '.env': 'A=1' }), main, 2, /private/],
  ['backend.json', script(`import '../backend'`, { 'backend.json': '{}' }), main, 2, /private/],
  ['the reserved folder', app('', { 'public/_assets/a.js': '' }), 'public/_assets/a.js', 1, /reserved/],
  ['bad CSS', css('a { color: red'), sheet, 2, /Unclosed block/],
  ['an unknown class', css('.nope { color: red }\na { @apply p-1 nope; }'), sheet, 3, /@apply names "nope"/],
  ['one in an import', css('@import "./b.css";', { 'src/b.css': '\n\na { @apply x }' }), 'src/b.css', 3, /"x"/],
  ['Tailwind 3', css('@tailwind base;'), sheet, 2, /Tailwind 3/],
  ['a CSS cycle', css('@import "./a.css";'), sheet, 2, /importing itself/],
  ['a missing CSS package', css('@import "tw-animate-css";'), sheet, 2, /not in package.json/],
  ['a source file by url()', css('a { color: url(./main.tsx) }'), sheet, 2, /not an image/],
  ['url() out of the project', css('a {\ncolor: url(../../a.png) }'), sheet, 3, /outside the project/],
  ['@import out of the project', css('@import "../../a.css";'), sheet, 2, /outside the project/],
  ['@import out of a package', css('@import "tailwindcss/../pg/a";'), sheet, 2, /not a path inside/],
  ['@source out of the project', css('@source "../../";'), sheet, 2, /outside the project/],
  ['source() out of the project', css('@import "tailwindcss" source("../..");'), sheet, 2, /outside the project/],
  ['@plugin', css('@plugin "./p.js";', { 'src/p.js': 'process.exit()' }), 'src/p.js', 1, /runs without Node/],
  ['@config', css('@config "./p.js";', { 'src/p.js': 'process.exit()' }), 'src/p.js', 1, /runs without Node/],
])('%s is one problem at its line', async (_, files, path, line, message) => {
  const { site, problems } = await builder.build(files);
  expect(problems).toEqual([{ path, line, message: expect.stringMatching(message) }]);
  expect(problems[0].message).not.toContain(process.cwd());
  expect(site).toBeUndefined();
});

test('a broken file is not also blamed on those who import it', async () => {
  const { problems } = await builder.build(
    script(`import { a } from './all'; a()`, {
      'src/all.ts': `export * from './broken'`,
      'src/broken.ts': 'export const a = ;',
    }),
  );
  expect(problems.map(({ path }) => path)).toEqual(['src/broken.ts']);
});

test('problems are capped in number and length, and keep their next step', async () => {
  const imports = Array.from({ length: 100 }, (_, index) => `import './${'x'.repeat(2000)}${index}';`);
  const { problems } = await builder.build(app(imports.join('\n')));
  expect(problems.map(({ line }) => line)).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
  for (const { message } of problems) expect(message).toMatch(/^.{0,383}minding capitals\.$/);
});
