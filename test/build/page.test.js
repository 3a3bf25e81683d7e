import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { readAliases } from '../../src/build/aliases.ts';
import { createContext } from '../../src/build/context.ts';
import { readEnv } from '../../src/build/env.ts';
import { noteServices } from '../../src/build/frameworks.ts';
import { isProjectPath, resolveImport } from '../../src/build/resolve.ts';
import { launchBrowser } from '../support/browser.js';
import { app, inputOf, openBuilder, visit } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

const json = JSON.stringify;
const manifest = (...names) => json({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) }, null, 2);

async function built(sources) {
  const { served, problems } = await builder.build(sources);
  expect(problems).toEqual([]);
  return served;
}

describe('aliases', () => {
  const config = (compilerOptions, rest) => json({ compilerOptions, ...rest });
  const paths = { '~/*': ['./lib/*'] };
  const sources = { 'lib/a.ts': '', 'src/a.ts': '', 'firebase.json': '{}' };
  test.each([
    ['@/ with no config', {}, '@/a', 'src/a.ts'],
    [
      'comments, commas, CRLF and a mark',
      { 'tsconfig.json': '\uFEFF{ // é\r\n"compilerOptions": { /* b */ "paths": { "~/*": ["./lib/*",], }, }, }' },
      '~/a',
      'lib/a.ts',
    ],
    ['jsconfig', { 'jsconfig.json': config({ paths }) }, '~/a', 'lib/a.ts'],
    ['@/ for the top', { 'tsconfig.json': config({ paths: { '@/*': ['./*'] } }) }, '@/lib/a', 'lib/a.ts'],
    ['a later target', { 'tsconfig.json': config({ paths: { x: ['no', 'lib/a'] } }) }, 'x', 'lib/a.ts'],
    [
      'the longest prefix',
      { 'tsconfig.json': config({ paths: { '*': ['src/*'], 'a*': ['lib/a*'] } }) },
      'a',
      'lib/a.ts',
    ],
    ['baseUrl', { 'tsconfig.json': config({ baseUrl: 'lib' }) }, 'a', 'lib/a.ts'],
    ['a package beside baseUrl', { 'tsconfig.json': config({ baseUrl: '.' }) }, 'firebase', 'package'],
    ['types of a package', { 'tsconfig.json': config({ paths: { x: ['node_modules/@types/x'] } }) }, 'x', 'package'],
    [
      'references',
      { 'tsconfig.json': config({}, { references: [{ path: './app.json' }] }), 'app.json': config({ paths }) },
      '~/a',
      'lib/a.ts',
    ],
    [
      'extends in a circle',
      {
        'tsconfig.json': config({}, { extends: ['./c/base'] }),
        'c/base.json': config({ baseUrl: '..', paths }, { extends: '../tsconfig.json' }),
      },
      '~/a',
      'lib/a.ts',
    ],
    [
      'extends of a package',
      { 'tsconfig.json': config({}, { extends: 'base' }), 'base.json': config({ paths }) },
      '~/a',
      'package',
    ],
    [
      'extends that leaves',
      { 'tsconfig.json': config({}, { extends: '../base.json' }), 'base.json': config({ paths }) },
      '~/a',
      'package',
    ],
    ['a missing file', { 'tsconfig.json': config({ paths }) }, '~/b', 'missing'],
    ['a way out', { 'tsconfig.json': config({ paths }) }, '~/../../a', 'refused'],
    ['.env', { 'tsconfig.json': config({ paths: { x: ['.env'] } }), '.env': '' }, 'x', 'refused'],
    ['a config of nonsense', { 'tsconfig.json': '{"compilerOptions": {"paths": 1}, "extends": 2' }, '@/a', 'src/a.ts'],
  ])('%s', async (_, files, specifier, expected) => {
    const context = createContext(inputOf({ ...sources, ...files }));
    context.aliases = await readAliases(context, ['firebase']);
    const found = isProjectPath(context, specifier)
      ? resolveImport(context, specifier, 'src/b.ts')
      : { kind: 'package' };
    expect(found.file?.path ?? found.kind).toBe(expected);
  });

  test('a build follows them, and never reads vite.config', async () => {
    const files = {
      'tsconfig.json': config({ paths }),
      'lib/a.ts': 'console.log("aliased")',
      'vite.config.ts': 'throw 1',
    };
    const { served, read } = await builder.build(app('import "~/a"', files));
    expect(Object.values(served).join()).toContain('aliased');
    expect(read).not.toContain('vite.config.ts');
  });
});

describe('.env', () => {
  const envOf = (files) => readEnv(createContext(inputOf(files)));

  test('files are read in order, and expanded from each other alone', async () => {
    expect(
      await envOf({
        '.env': `\uFEFFVITE_A=1\r\nVITE_B=1\r\nVITE_C=1\r\nVITE_D=1\r\nexport VITE_E = "é # b" # note\r\nHOST=h\r\nVITE_F=\${HOST}/$VITE_D/\${PATH}/\${NO:-d}/\\$5\r\nVITE_G=a\${VITE_G}`,
        '.env.local': 'VITE_B=2\nVITE_C=2\nVITE_D=2',
        '.env.production': "VITE_C='3'\nVITE_D=3",
        '.env.production.local': 'VITE_D=4',
        '.env.development': 'VITE_A=no',
      }),
    ).toEqual({
      VITE_A: '1',
      VITE_B: '2',
      VITE_C: '3',
      VITE_D: '4',
      VITE_E: 'é # b',
      VITE_F: 'h/4//d/$5',
      VITE_G: 'a',
    });
  });

  test('a quoted value comes back as it was written', () =>
    fc.assert(
      fc.asyncProperty(fc.stringMatching(/^[^'$\\\r]*$/), fc.constantFrom('\n', '\r\n', '\r'), async (value, end) => {
        expect(await envOf({ '.env': `# a${end}VITE_A='${value}'${end}` })).toEqual({ VITE_A: value });
      }),
      { seed: 5, numRuns: 50 },
    ));

  test.each([
    [Buffer.from('\uFEFFVITE_A=1', 'utf16le'), /UTF-8/],
    [`V0=ab\n${Array.from({ length: 40 }, (_, n) => `V${n + 1}=$V${n}$V${n}\n`).join('')}VITE_A=$V40`, /longer than/],
  ])('a file that cannot be used is a problem (%#)', async (text, message) => {
    const { problems } = await builder.build({ 'index.html': '<p>', '.env': text });
    expect(problems).toEqual([{ path: '.env', line: 1, message: expect.stringMatching(message) }]);
  });

  test('values stand in HTML, and follow a change of .env alone', async () => {
    const page = '<title>%VITE_A% %VITE_NO% %B%</title><img src="%BASE_URL%a.png">';
    for (const value of ['one', 'two']) {
      const served = await built({ 'index.html': page, 'public/a.png': '', '.env': `VITE_A=${value}\nB=b` });
      expect(String(served['index.html'])).toBe(`<title>${value} %VITE_NO% %B%</title><img src="/a.png">`);
    }
  });

  test.each([
    '<script src="%VITE_A%/a.js"></script>',
    '<script type="module">\n%VITE_A%()</script>',
    '<link rel="stylesheet"\nhref="%VITE_A%">',
  ])('no problem quotes a value: %s', async (page) => {
    const { problems } = await builder.build({ 'index.html': page, '.env': 'VITE_A=hushed' });
    expect(json(problems)).toContain('VITE_A');
    expect(json(problems)).not.toContain('hushed');
  });
});

describe('a plain site', () => {
  test('serves what its pages reach and nothing else, and works in a browser', async () => {
    const served = await built({
      'index.html':
        '<a href="docs">Docs</a><a href="files/men%C3%BC 1.zip" download>Menu</a><a href="/route">x</a><a href=".env">x</a>',
      'docs/index.html': `<link rel="stylesheet" href="../site.css"><a href="more.html#a">More</a><a href="../">Home</a><p></p>
        <script src="old.js"></script><button onclick="location.href='thanks.html'">x</button>`,
      'docs/old.js': `// 'notes.txt'\nfetch('data.json').then((r) => r.json()).then(({ text }) => { document.querySelector('p').append(text) })`,
      'docs/data.json': '{ "text": "fetched", "picture": "a.png" }',
      'docs/more.html': `<base href="../lib/"><a href="map.html">Map</a><script type="module">import { say } from './say.js'; say('joined')</script>`,
      'lib/say.js': 'export const say = (text) => { document.title = text }',
      'lib/map.html': `<script type="importmap">{ "imports": { "far": "data:text/javascript,export default 'mapped'" } }</script><script type="module" src="map.js"></script>`,
      'lib/map.js': `import far from 'far'; import { title } from './title.js'; title(far)`,
      'lib/title.js': 'export const title = (text) => { document.title = text }',
      'site.css': 'p { color: rgb(1, 2, 3) }',
      ...Object.fromEntries(
        ['docs/thanks.html', 'docs/a.png', 'docs/notes.txt', 'files/menü 1.zip', 'draft.html', '.env'].map((path) => [
          path,
          'x',
        ]),
      ),
    });
    expect(Object.keys(served).filter((path) => !path.startsWith('_assets/'))).toEqual([
      'docs/a.png',
      'docs/data.json',
      'docs/index.html',
      'docs/more.html',
      'docs/thanks.html',
      'files/menü 1.zip',
      'index.html',
      'lib/map.html',
      'lib/map.js',
      'lib/title.js',
    ]);
    const browser = await launchBrowser();
    await visit(browser, { ...served, 'docs/': served['docs/index.html'] }, '/', async (page, { errors }) => {
      expect(await page.getByText('Docs').getAttribute('href')).toBe('docs/');
      await page.goto(new URL('/docs/index.html', page.url()).href);
      expect(await page.getByText('fetched').evaluate((node) => getComputedStyle(node).color)).toBe('rgb(1, 2, 3)');
      await page.getByText('More').click();
      await page.waitForFunction(() => document.title === 'joined');
      await page.getByText('Map').click();
      await page.waitForFunction(() => document.title === 'mapped');
      expect(errors).toEqual([]);
    }).finally(() => browser.close());
  });

  test.each([
    ['<base href="/old-host/"><img src="a.png">', /^<base href="\/"><img src="\/_assets\/a-/],
    ['<base href="https://old.example/"><img src="a.png">', /^<base href="\/"><img src="\/_assets\/a-/],
    ['<base href="https://cdn.example/"><script src="far.js"></script>', /^<base href="https:.*"far.js"/],
  ])('%s', async (page, expected) => {
    expect(String((await built({ 'index.html': page, 'a.png': '' }))['index.html'])).toMatch(expected);
  });

  test.each([
    ['<p>\n<script type="module">\nlet = = 1</script>', 3, /Syntax error/],
    ['<p>\n<script type="module" src="no.js"></script>', 2, /no a\/no\.js/],
    ['<p>\n<a href="../src/x.ts">', 2, /is a source/],
    [Buffer.from('<p>café', 'latin1'), 1, /UTF-8/],
  ])('a problem in a linked page has its place (%#)', async (page, line, message) => {
    const { problems } = await builder.build({ 'index.html': '<a href="a/b.html">', 'a/b.html': page, 'src/x.ts': '' });
    expect(problems).toEqual([{ path: 'a/b.html', line, message: expect.stringMatching(message) }]);
  });
});

describe('other kinds of app', () => {
  test.each([
    ['Next.js', { 'package.json': manifest('next', 'react') }],
    ['Next.js', { 'next.config.mjs': '' }],
    ['TanStack Start', { 'package.json': manifest('@tanstack/react-start') }],
    ['Remix', { 'package.json': manifest('@remix-run/react') }],
    ["React Router's framework mode", { 'package.json': manifest('@react-router/dev') }],
    ['Nuxt', { 'package.json': manifest('nuxt') }],
    ['SvelteKit', { 'package.json': manifest('@sveltejs/kit') }],
    ['Astro', { 'package.json': manifest('astro'), 'index.html': '<p>' }],
    ['Angular', { 'package.json': manifest('@angular/core'), 'src/index.html': '' }],
    ['Expo', { 'package.json': manifest('expo') }],
    ['Create React App', { 'package.json': manifest('react-scripts'), 'public/index.html': '' }],
    ['Vue', app('import "./App.vue"', { 'src/App.vue': '' })],
    ['Svelte', app('import "./App.svelte"', { 'src/App.svelte': '' })],
    ['the folder client/', { 'client/index.html': '', 'dist/index.html': '' }],
    ['rename Index.html', { 'Index.html': '' }],
  ])('one sentence says %s', async (name, files) => {
    expect((await builder.build(files)).problems.map(({ message }) => message)).toEqual([
      expect.stringContaining(name),
    ]);
  });

  test('only an imported service gets a note', () => {
    const context = createContext(inputOf({ 'package.json': manifest('@supabase/supabase-js', 'firebase') }));
    context.packages.add('@supabase/supabase-js');
    noteServices(context, []);
    expect(context.notes).toEqual([expect.stringContaining('uses Supabase')]);
  });

  test('a Vite app that only lists a framework builds', async () => {
    expect(await built(app('console.log(1)', { 'package.json': manifest('next') }))).toHaveProperty(['index.html']);
  });

  test.each([
    ['Supabase', 'https://cdn.example/@supabase/supabase-js@2'],
    ['Firebase', 'https://www.gstatic.com/firebasejs/10.0.0/firebase-app-compat.js'],
  ])('an app goes on using %s', async (name, address) => {
    const { notes } = await builder.builder.build(inputOf({ 'index.html': `<script src="${address}"></script>` }));
    expect(notes).toEqual([expect.stringContaining(`uses ${name}, and goes on using it`)]);
  });
});
