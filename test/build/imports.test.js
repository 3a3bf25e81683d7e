import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { app, openBuilder, visit } from './support.js';

const builder = openBuilder();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([builder.close(), browser.close()]));

const svg = '<svg xmlns="http://www.w3.org/2000/svg"><title>é</title></svg>';
const helpers = `const get = async (url) => (await fetch(url)).text();
const ask = (port, value) => new Promise((done) => { port.onmessage = ({ data }) => done(data); port.postMessage(value) });`;

async function build(files) {
  const { served, problems } = await builder.build(files);
  expect(problems).toEqual([]);
  return { served, text: Object.values(served).join('\n') };
}

/** Builds an app that sets `window.result`, and gives that value as Chromium finds it. */
async function run(main, others) {
  const { served, text } = await build(app(`${helpers}\n${main}`, others));
  const result = await visit(browser, served, '/deep/route', async (page, { errors }) => {
    await page.waitForFunction(() => window.result).catch((error) => errors.push(error.message));
    expect(errors).toEqual([]);
    return page.evaluate(() => window.result);
  });
  return { result, text };
}

test('?raw, ?url and ?inline, on files of the project and of packages', async () => {
  const { result } = await run(
    `import raw from './é notes.md?raw'; import url from './data.csv?url'; import inline from './a.svg?inline';
    import css from './a.css?inline'; import cssUrl from './a.css?url'; import model from './a.glb';
    import open from '/open.txt?raw'; import code from 'clsx/dist/clsx.mjs?raw'; import codeUrl from 'clsx/dist/clsx.mjs?url';
    window.result = [raw, await get(url), inline.slice(0, 18), await get(inline), css.trim(), await get(cssUrl) === css,
      await get(model), open, code.includes('clsx'), await get(codeUrl) === code, document.styleSheets.length]`,
    {
      'src/é notes.md': '\uFEFF# "a"\r\n</script>',
      'src/data.csv': 'a,b',
      'src/a.svg': svg,
      'src/a.css': 'p { color: red }',
      'src/a.glb': 'model',
      'public/open.txt': 'open',
    },
  );
  const text = '# "a"\r\n</script>';
  expect(result).toEqual([
    text,
    'a,b',
    'data:image/svg+xml',
    svg,
    'p{color:red}',
    true,
    'model',
    'open',
    true,
    true,
    0,
  ]);
});

test('new URL names assets, also by a computed path', async () => {
  const { result, text } = await run(
    `import { name } from './name';
    window.result = [await get(new URL('./img/a.svg', import.meta.url)), await get(new URL('img/b.txt', import.meta.url)),
      await get(new URL(\`./img/\${name}.txt\`, import.meta.url)), await get(new URL('./img/' + name + '.txt', import.meta.url)),
      new URL('/gone.png', import.meta.url).pathname, new URL('https://a.example/b', import.meta.url).href,
      new URL(\`./\${name}\`, import.meta.url).protocol]`,
    { 'src/img/a.svg': svg, 'src/img/b.txt': 'b', 'src/name.ts': `export const name = 'b' // unsent` },
  );
  expect(result).toEqual([svg, 'b', 'b', 'b', '/gone.png', 'https://a.example/b', 'http:']);
  expect(text).not.toContain('unsent');
});

test('workers are entries of their own, and get the messages sent while they load', async () => {
  const { result } = await run(
    `import Made from './work?worker'; import url from './work?worker&url'; import Shared from './shared?sharedworker';
    import packaged from 'clsx?worker&url';
    const workers = [new Made(), new Worker(url, { type: 'module' }), new Worker(new URL('./work.ts', import.meta.url)), new Shared().port];
    window.result = [...(await Promise.all(workers.map((worker, index) => ask(worker, 'm' + index)))), /^.*\\.js$/.test(packaged)]`,
    {
      'src/work.ts': `import clsx from 'clsx';
        self.onmessage = async ({ data }: MessageEvent) => postMessage(clsx(data, (await import('./late')).late, typeof importScripts))`,
      'src/late.ts': 'export const late = import.meta.env.MODE',
      'src/shared.ts':
        'self.onconnect = ({ ports: [port] }) => { port.onmessage = ({ data }) => port.postMessage(data) }',
    },
  );
  expect(result).toEqual([...[0, 1, 2].map((index) => `m${index} production function`), 'm3', true]);
});

test('import.meta.glob and computed imports', async () => {
  const { result } = await run(
    `const lazy = import.meta.glob('./pages/*.ts'), name = 'b';
    window.result = [Object.keys(lazy), (await lazy['./pages/a.ts']()).n,
      import.meta.glob(['./pages/**/*.ts', '!**/b.ts'], { eager: true, import: 'n' }),
      import.meta.glob<string>('@/pages/*.md', { eager: true, query: '?raw', import: 'default' }),
      await import.meta.glob('../src/pages/{a,z}.ts', { import: 'n' })['./pages/a.ts'](),
      (await import(\`./pages/\${name}.ts\`)).n, (await import('@/pages/' + name)).n,
      await import(\`./pages/\${name}z.ts\`).catch(() => 'rejected')]`,
    {
      'src/pages/a.ts': 'export const n = 1',
      'src/pages/b.ts': 'export const n = 2',
      'src/pages/in/c.ts': 'export const n = 3',
      'src/pages/d.md': '# d',
    },
  );
  expect(result).toEqual([
    ['./pages/a.ts', './pages/b.ts'],
    1,
    { './pages/a.ts': 1, './pages/in/c.ts': 3 },
    { '/src/pages/d.md': '# d' },
    ...[1, 2, 2, 'rejected'],
  ]);
});

test('a CommonJS file of the project gives its exports', async () => {
  const { result } = await run(`import a from './a.cjs'; import b, { n } from './b'; window.result = [a(), b, n]`, {
    'src/a.cjs': 'module.exports = () => 1 // end',
    'src/b.js': 'exports.n = 2; this.m = 3',
  });
  expect(result).toEqual([1, { n: 2, m: 3 }, 2]);
});

const secrets = {
  '.env': 'VITE_A=first-value\nVITE_B=unnamed-value\nC=hidden-value',
  'backend.json': '{"collections":{"hidden-value":{}}}',
};

test('import.meta.env sends the values that code names, as they are now', async () => {
  const main = `window.result = [import.meta.env.VITE_A, import.meta.env?.['VITE_A'], String(import.meta.env.C), import.meta.env.PROD]`;
  const { result, text } = await run(main, secrets);
  expect(result).toEqual(['first-value', 'first-value', 'undefined', true]);
  expect(text).not.toMatch(/unnamed-value|hidden-value/);
  expect((await run(main, { '.env': 'VITE_A=second' })).result[0]).toBe('second');
  const whole = await run('window.result = import.meta.env', secrets);
  expect(whole.result).toMatchObject({ VITE_B: 'unnamed-value', MODE: 'production' });
  expect(whole.text).not.toContain('hidden-value');
});

test('no pattern matches a private file', async () => {
  const { text } = await build(
    app(
      `console.log(import.meta.glob(['/.env*', '/*.json', '../**/.*', '**'], { eager: true, query: '?raw' }),
        new URL(\`../\${name}\`, import.meta.url), new URL(\`../\${name}.json\`, import.meta.url), import(\`../\${name}.json\`))`,
      secrets,
    ),
  );
  expect(text).not.toContain('hidden-value');
});

test.each([
  [`import '../.env?raw'`, /private/],
  [`import '../backend.json?url'`, /private/],
  [`import '../.env?inline'`, /private/],
  [`import '../backend.json?worker'`, /private/],
  [`new URL('../.env', import.meta.url)`, /private/],
  [`new URL('../../a.png', import.meta.url)`, /outside the project/],
  [`import '../../a?raw'`, /outside the project/],
  [`import.meta.glob('../../*')`, /outside the project/],
  [`import.meta.glob(name)`, /Write its patterns/],
  [`import.meta.glob('pages/*')`, /Start it with/],
  [`import './main?react'`, /needs a Vite plugin/],
  [`new Worker(new URL('./gone.ts', import.meta.url))`, /not found/],
  [`new Worker(new URL('./main.tsx', import.meta.url))`, /imports the code that starts it/],
  ['declare const __APP_VERSION__: string; alert(__APP_VERSION__)', /"define" has no effect/],
])('%s is refused', async (code, message) => {
  const { problems } = await builder.build(app(`\n${code}`, secrets));
  expect(problems).toEqual([{ path: 'src/main.tsx', line: 2, message: expect.stringMatching(message) }]);
});

test('CSS modules, the PWA modules, and JSX with and without importing React', async () => {
  const { result } = await run(
    `import React from 'react'; import { createRoot } from 'react-dom/client'; import { flushSync } from 'react-dom';
    import { registerSW } from 'virtual:pwa-register'; import { Card } from './Card.jsx';
    await registerSW({ immediate: true })(true);
    flushSync(() => createRoot(document.getElementById('root')).render(<React.StrictMode><Card /></React.StrictMode>));
    const p = document.querySelector('p'); window.result = [getComputedStyle(p).color, p.textContent, p.className === 'card']`,
    {
      'src/Card.jsx': `import styles, { card } from './a.module.css'; import { useRegisterSW } from 'virtual:pwa-register/react';
        export const Card = () => <p className={styles.card}>{String([useRegisterSW().needRefresh[0], card === styles.card])}</p>`,
      'src/a.module.css': '.card { color: rgb(1, 2, 3) }',
    },
  );
  expect(result).toEqual(['rgb(1, 2, 3)', 'false,true', false]);
});

test('a polyfill runs after the packages that it imports and before those that follow it', async () => {
  const { result } = await run(
    `import './first'; import './polyfill'; import { version } from 'react'; import { createRoot } from 'react-dom/client';
    window.result = [window.order, typeof version, typeof createRoot]`,
    {
      'src/first.ts': `export const unused = 1; Reflect.set(window, 'order', ['first'])`,
      // React DOM calls this hook as it loads.
      'src/polyfill.ts': `import clsx from 'clsx'; window.order.push(clsx('polyfill'));
        window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = { checkDCE: () => window.order.push('package') }`,
    },
  );
  expect([result[0].slice(0, 3), ...result.slice(1)]).toEqual([['first', 'polyfill', 'package'], 'string', 'function']);
});

test('unused exports are left out with what only they need, and come back when they are used', async () => {
  const files = {
    'src/all.ts': `export * from './parts'; export { Shape } from './types'`,
    'src/types.ts': 'export interface Shape {}',
    'src/parts.tsx': `import { forwardRef } from 'react'; import { Anchor } from 'lucide-react'; import { Shape } from './types';
      import { gone } from './types'; let count = 0; const label = 'spare-label'; count++;
      const Spare = forwardRef(() => <Anchor name={label} />); Spare.displayName = 'spare-name';
      export function broken(shape: Shape) { return gone(lost) }
      export const used = () => count; export { Spare }; export default label`,
  };
  const { result, text } = await run(`import { used } from './all'; window.result = used()`, files);
  expect(result).toBe(1);
  expect(text).not.toMatch(/spare-|anchor/i);
  expect((await build(app(`import * as all from './all'; alert(all.Spare)`, files))).text).toMatch(
    /spare-label.*spare-name/s,
  );
  const { problems } = await builder.build(app(`import { broken } from './all'; broken()`, files));
  expect(problems.map(({ message }) => /"(gone|lost)"/.exec(message)?.[1])).toEqual(['gone', 'lost']);
});
