import { afterAll, beforeAll, expect, test } from 'vitest';
import { isHashedAsset } from '../../src/build/assets.ts';
import { launchBrowser } from '../support/browser.js';
import { app, openBuilder, starterFiles, visit } from './support.js';

const builder = openBuilder();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([builder.close(), browser.close()]));

const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="1"/>`;
const style = (page, selector, name) =>
  page.locator(selector).evaluate((node, property) => getComputedStyle(node)[property], name);

async function built(sources) {
  const { served, problems } = await builder.build(sources);
  expect(problems).toEqual([]);
  return served;
}

test('the starter renders with its styles', async () => {
  await visit(browser, await built(starterFiles()), '/', async (page, { errors }) => {
    expect(await page.locator('h1').innerText()).not.toBe('');
    expect(await style(page, 'body', 'margin')).toBe('0px');
    expect(errors).toEqual([]);
  });
});

test('every file of the starter builds and loads', async () => {
  const files = starterFiles();
  const unused = Object.keys(files).filter((path) => path.startsWith('src/components/'));
  files['src/main.tsx'] += unused.map((path) => `\nimport '/${path}';`).join('');
  await visit(browser, await built(files), '/', async (page, { errors }) => {
    await page.locator('h1').waitFor();
    expect(errors).toEqual([]);
  });
});

test('a React app works from a deep link, and loads a lazy page only when it is opened', async () => {
  const served = await built(
    app(
      `import * as React from 'react'; import { createRoot } from 'react-dom/client';
      import { BrowserRouter, Link } from 'react-router-dom'; import { Route, Routes } from 'react-router';
      import { Home } from '@/pages'; import './index.css';
      const Later = React.lazy(() => import('./pages/later.js'));
      createRoot(document.getElementById('root')!).render(<BrowserRouter><Link to="/later">Go</Link><Routes>
        <Route path="/menu/:id" element={<Home />} /><Route path="/later" element={<Later />} /></Routes></BrowserRouter>);`,
      {
        'src/pages/index.tsx': `import { useState } from 'react'; import * as Icons from 'lucide-react';
          import logo from '../café logo.svg'; import data, { count } from '../data.json'; import { type T, Size } from '../types';
          export function Home() { const [n, set] = useState<T>(count);
            return <main className="p-4 card"><Icons.Check /><img src={logo} />
              <button onClick={() => set(n + Size.Big)}>{data.label} {n} {import.meta.env.MODE} {String(import.meta.env.VITE_X)}</button></main> }`,
        'src/pages/later.tsx': `import { Switch } from 'radix-ui'; import './later.css';
          export default () => <Switch.Root className="m-2" />`,
        'src/pages/later.css':
          '@reference "../index.css"; @import "https://fonts.example/blocked"; body { @apply bg-brand; }',
        'src/types.ts': 'export type T = number; export enum Size { Big = 10 }',
        'src/data.json': '\uFEFF{ "label": "Été", "count": 1 }',
        'src/café logo.svg': svg(7),
        'src/index.css': `@import "tailwindcss"; @import url("https://fonts.example/css?family=A:wght@400;700");
          @import "./parts/card.css" layer(components); @theme { --color-brand: rgb(1, 2, 3); }`,
        'src/parts/card.css': '.card { background: url(../caf%C3%A9%20logo.svg#a); & img { opacity: .5 } }',
      },
    ),
  );
  const lazy = Object.keys(served).filter((path) => /later|radix/.test(path));
  expect(lazy).toHaveLength(3);
  expect(lazy.filter((path) => served[path].includes('family=A'))).toEqual([]);
  expect(
    Object.values(served).some((file) =>
      /^@import\s*"https:\/\/fonts.example\/css\?family=A:wght@400;700";/.test(file),
    ),
  ).toBe(true);
  await visit(browser, served, '/menu/42', async (page, { errors, requests }) => {
    await page.getByRole('button').click();
    expect(await page.getByRole('button').innerText()).toBe('Été 11 production undefined');
    expect(await page.locator('img').evaluate((img) => img.decode().then(() => img.naturalWidth))).toBe(7);
    expect(await page.locator('svg.lucide-check').count()).toBe(1);
    expect(await style(page, 'main', 'padding')).toBe('16px');
    expect(await style(page, 'img', 'opacity')).toBe('0.5');
    expect(await style(page, 'main', 'backgroundImage')).toMatch(/\/_assets\/caf-logo-\w+\.svg#a/);
    expect(requests.filter((path) => lazy.includes(path))).toEqual([]);

    await page.getByText('Go').click();
    expect(await style(page, '[role=switch]', 'margin')).toBe('8px');
    expect(await style(page, 'body', 'backgroundColor')).toBe('rgb(1, 2, 3)');
    expect(errors).toEqual([]);
  });
});

test('a plain page keeps its text, and its scripts run in order even after one throws', async () => {
  const served = await built({
    'index.html': `<!DOCTYPE html>\r\n<!-- kept --><TITLE>A &amp; B</TITLE><link rel=stylesheet href=site.css media=all>
      <style>p { background: url(a.svg) }</style><script src="old.js"></script>
      <p class='flex'>Hi</p><img srcset="a.svg 1x, b.svg 2x"><img src="gone.png"><img id="open" src="./open.svg">
      <script type="module">import { say } from './say'; say('</scr' + 'ipt>'); throw new Error('first')</script>
      <script type="module" src="second.js"></script><script type="module" src="/third.js"></script>`,
    'site.css': '@import "tailwindcss"; @source "./notes/*.txt"; @source inline("underline");',
    'notes/classes.txt': 'italic',
    'old.js': 'var said = ["old"]',
    'say.ts': 'export const say = (text: string) => said.push(text)',
    'second.js': `addEventListener('DOMContentLoaded', () => said.push('ready'))`,
    'public/third.js': 'window.third = true',
    'public/open.svg': svg(3),
    'a.svg': svg(1),
    'b.svg': svg(2),
  });
  const html = String(served['index.html']);
  expect(html).toMatch(
    /^<!DOCTYPE html>\r\n<!-- kept --><TITLE>A &amp; B<\/TITLE><link rel=stylesheet href="\/_assets\/site-\w+.css" media=all>/,
  );
  expect(html).toMatch(
    /srcset="\/_assets\/a-\w+.svg 1x, \/_assets\/b-\w+.svg 2x"><img src="gone.png"><img id="open" src="\/open.svg">/,
  );
  expect(String(served[/_assets\/site-\w+.css/.exec(html)[0]])).toMatch(/\.italic\{.*\.underline\{/);
  await visit(browser, served, '/a/b', async (page, { errors }) => {
    await page.waitForFunction(() => window.third);
    expect(await page.evaluate(() => said)).toEqual(['old', '</script>', 'ready']);
    expect(await style(page, 'p', 'display')).toBe('flex');
    expect(await style(page, 'p', 'backgroundImage')).toMatch(/_assets\/a-/);
    expect(errors).toEqual(['first']);
  });
});

test('the site holds only build output and public files', async () => {
  const secret = 'not-for-visitors';
  const privateFiles = ['.env', 'src/unused.ts', 'public/.env', 'public/a/.ENV.local', 'README.md'];
  const served = await built({
    ...starterFiles(),
    ...Object.fromEntries(privateFiles.map((path) => [path, secret])),
    'backend.json': JSON.stringify({ collections: { [secret]: {} } }),
    'public/assets/logo-abcdefgh.png': 'png',
    'public/index.html': secret,
  });
  expect(Object.keys(served).filter((path) => !isHashedAsset(path) && !(`public/${path}` in starterFiles()))).toEqual([
    'assets/logo-abcdefgh.png',
    'index.html',
  ]);
  const everything = Object.values(served).join('\n');
  for (const text of [secret, process.cwd(), builder.cacheDir, 'sourceMappingURL', 'jsxDEV'])
    expect(everything.includes(text), text).toBe(false);
});
