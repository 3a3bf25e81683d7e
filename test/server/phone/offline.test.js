import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/check/find-browser.ts';
import { quietFlags } from '../../../src/check/launch.ts';
import { appSaying } from '../../support/account.js';
import { scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { published } from './support.js';

const server = useSetherion();
const patience = { timeout: 30_000 };

// A profile of its own, since Chromium installs nothing from a private window.
const profile = scratchFolder(afterAll);
let browser;
beforeAll(async () => {
  browser = await chromium.launchPersistentContext(profile, { executablePath: findBrowser().path, args: quietFlags });
});
afterAll(() => browser?.close());

async function open(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

const heading = (page) => page.locator('h1').textContent();
const workers = (page) =>
  page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).map(({ active }) => active?.scriptURL));
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const savedPaths = (page) =>
  page.evaluate(async () => {
    const lists = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return lists.flat().map(({ url }) => new URL(url).pathname);
  });

/** The browser's own cache is emptied too, so that only the worker's copy can answer. */
async function offline(page, act) {
  await (await browser.newCDPSession(page)).send('Network.clearBrowserCache');
  await browser.setOffline(true);
  try {
    await act();
  } finally {
    await browser.setOffline(false);
  }
}

const lazyApp = `import { lazy, Suspense } from 'react';
const Menu = lazy(() => import('./Menu'));
export default function App() {
  return location.pathname === '/' ? <h1>Home</h1> : <Suspense><Menu /></Suspense>;
}`;

test('Chromium finds a published app installable, and opens its deep links and lazy parts offline', async () => {
  const app = await published(server, 'Harbour Café', {
    'src/App.tsx': lazyApp,
    'src/Menu.tsx': appSaying('Menu'),
    'public/docs/index.html': '<!doctype html><h1>Docs</h1>',
    'public/carte du café 100%.txt': 'crème',
  });
  const page = await open(app.url);
  await controlled(page);
  const devtools = await browser.newCDPSession(page);
  expect(await devtools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
  expect(await devtools.send('Page.getAppManifest')).toMatchObject({ errors: [], manifest: { name: 'Harbour Café' } });

  await offline(page, async () => {
    for (const [path, text] of Object.entries({ '/?from=qr': 'Home', '/menu/42': 'Menu', '/docs/': 'Docs' })) {
      await page.goto(app.url + path);
      expect(await heading(page)).toBe(text);
    }
    expect(await page.evaluate(async () => (await fetch('/carte du café 100%25.txt')).text())).toBe('crème');
  });
});

test('the next online load shows a new publish, which then replaces the copy', async () => {
  const app = await published(server, 'News', { 'src/App.tsx': appSaying('Old') });
  const page = await open(app.url);
  await controlled(page);
  const before = await savedPaths(page);
  await app.write({ 'src/App.tsx': appSaying('New') });
  await app.call('publish_project');

  await page.reload();
  expect(await heading(page)).toBe('New');
  const dropped = async () => {
    const now = await savedPaths(page);
    return before.filter((path) => !now.includes(path));
  };
  await expect.poll(dropped, patience).not.toEqual([]);
  await offline(page, async () => {
    await page.reload();
    expect(await heading(page)).toBe('New');
  });
});

test('an unpublished app leaves the phone at its next online load', async () => {
  const app = await published(server, 'Gone');
  const page = await open(app.url);
  await controlled(page);
  await app.call('unpublish_project');
  await page.reload();
  expect(await heading(page)).toBe('No app here');
  await expect.poll(() => workers(page), patience).toEqual([]);
  expect(await savedPaths(page)).toEqual([]);
  await offline(page, () => expect(page.reload()).rejects.toThrow('ERR_'));
});

test('/_api is never answered from a copy, and a large file is saved once it is used', async () => {
  const notes = { fields: { title: { type: 'text' } }, access: { read: 'anyone' }, seed: [{ title: 'Tea' }] };
  const app = await published(server, 'Notes', {
    'backend.json': JSON.stringify({ collections: { notes } }),
    'public/large.bin': Buffer.alloc(6_000_000),
  });
  const page = await open(app.url);
  await controlled(page);
  const status = (path) => page.evaluate((path) => fetch(path).then(({ status }) => status, String), path);
  expect(await savedPaths(page)).not.toContain('/large.bin');
  expect(await status('/_api/data/notes')).toBe(200);
  expect(await status('/large.bin')).toBe(200);
  await expect.poll(() => savedPaths(page), patience).toContain('/large.bin');
  expect((await savedPaths(page)).join()).not.toContain('_api');
  await offline(page, async () => {
    expect(await status('/large.bin')).toBe(200);
    expect(await status('/_api/data/notes')).toMatch('Failed to fetch');
    await expect(page.goto(`${app.url}/_api/data/notes`)).rejects.toThrow('ERR_');
  });
});

test("an app's own worker takes over from ours", async () => {
  const app = await published(server, 'Own');
  const page = await open(app.url);
  await controlled(page);
  await app.write({
    'public/offline.js': "self.addEventListener('install', () => self.skipWaiting());",
    'src/App.tsx': `navigator.serviceWorker.register('/offline.js');\n${appSaying('Own')}`,
  });
  await app.call('publish_project');
  expect((await app.get('/')).text).not.toContain('register.js');
  await page.reload();
  const newest = async () => {
    const { waiting, active } = await navigator.serviceWorker.ready;
    return (waiting ?? active).scriptURL;
  };
  await expect.poll(() => page.evaluate(newest), patience).toBe(`${app.url}/offline.js`);
  // The new worker waits until the browser has stopped the old one, which it puts off while a debugger is attached.
  const session = await browser.newCDPSession(page);
  await session.send('ServiceWorker.enable');
  const afterStopping = () => session.send('ServiceWorker.stopAllWorkers').then(() => workers(page));
  await expect.poll(afterStopping, { ...patience, interval: 500 }).toEqual([`${app.url}/offline.js`]);
});

test('a preview gets no worker and no manifest', async () => {
  const app = await published(server, 'Previewed');
  const page = await open(app.previewUrl);
  expect(await page.content()).not.toContain('_phone');
  expect(await workers(page)).toEqual([]);
  expect((await server.visit(`${app.previewUrl}/_phone-worker.js`)).status).toBe(404);
});
