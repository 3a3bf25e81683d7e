import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import jsQR from 'jsqr';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createAddresses } from '../../../src/core/addresses.ts';
import { appIdOf } from '../../../src/hosting/phone/native-kit.ts';
import { phoneWarning } from '../../../src/hosting/phone/steps.ts';
import { contentTypeOf } from '../../../src/hosting/site.ts';
import { launchBrowser } from '../../support/browser.js';
import { useSetherion } from '../../support/server.js';
import { kitOf, pixelsOf, published } from './support.js';

const server = useSetherion();
const manifestOf = async (app) => (await app.get('/_phone/manifest.webmanifest')).json;

test.each(['easy', 'native'])('an unpublished project is told to publish before the %s way', async (way) => {
  const project = await server.owner.project();
  expect(await project.refused('get_phone_app', { way })).toMatch(/not published.*publish it first/);
});

test('the easy way has a QR code of the address, steps for both phones, and the remedy for localhost', async () => {
  const app = await published(server, 'Bakery');
  const { url, qrCodeUrl, steps, message } = await app.call('get_phone_app');
  expect(url).toBe(app.url);
  expect(steps.join('\n')).toMatch(/iPhone.*\nAndroid/);
  expect(message).toMatch(/cannot reach.*SETHERION_APPS_URL/);
  const { bytes, headers } = await server.visit(qrCodeUrl);
  expect(headers).toMatchObject({
    'content-type': 'image/png',
    'content-disposition': expect.stringMatching(/^inline/),
  });
  const { data, width, height } = await pixelsOf(bytes);
  expect(jsQR(new Uint8ClampedArray(data), width, height).data).toBe(app.url);
});

test('only a public HTTPS address needs no warning', async () => {
  const warning = (url) => phoneWarning(createAddresses({ port: 4600 }), url);
  expect(await warning('https://shop.example.com')).toBeUndefined();
  expect(await warning('http://shop.example.com')).toMatch('HTTPS only');
  expect(await warning('https://shop.lan')).toMatch('same network');
});

describe('pages', () => {
  test('the manifest has the title as text, and an untitled app follows its project', async () => {
    const titled = await published(server, '"Tom" & <b>Jo</b> | Fresh bread');
    expect(await manifestOf(titled)).toMatchObject({ name: titled.name, short_name: '"Tom" & <b>Jo</b>' });
    const app = await published(server, 'Before', { 'index.html': '<title>Vite + React + TS</title><h1>Hi</h1>' });
    expect((await manifestOf(app)).name).toBe('Before');
    await app.call('update_project', { name: 'After' });
    expect((await manifestOf(app)).name).toBe('After');
  });

  test("an app's own manifest and Apple icon win", async () => {
    const app = await published(server, 'Own', {
      'index.html':
        '<!doctype html><LINK REL=Manifest href="/app.json"><link rel="apple-touch-icon" href="/icon.svg"><h1>Hi</h1>',
      'public/app.json': '{"name": "Mine"}',
    });
    expect((await app.get('/')).text.match(/manifest|apple-touch-icon/gi)).toEqual(['Manifest', 'apple-touch-icon']);
    expect((await app.get('/_phone/manifest.webmanifest')).status).toBe(404);
  });

  test('tags go after the doctype and character set, and into whole pages only', async () => {
    const opening = '\uFEFF<!-- <head> -->\r\n<!DOCTYPE html>\r\n<html data-x="a>b"><head><meta charset="utf-8">';
    const app = await published(server, 'Pages', {
      'public/about.html': `${opening}<title>É</title><!-- <link rel="manifest"> -->`,
      'public/proof.html': 'site-verification: proof.html',
    });
    expect((await app.get('/about')).text).toContain(`${opening}<link rel="manifest" href="/_phone/`);
    expect((await app.get('/proof.html')).text).toBe('site-verification: proof.html');
  });

  test("a page is compressed and revalidated, and its tag is not the preview's", async () => {
    const app = await published(server, 'Tagged');
    const { text, headers } = await app.get('/');
    expect(gunzipSync((await app.get('/', { 'accept-encoding': 'gzip' })).bytes).toString()).toBe(text);
    expect((await app.get('/', { 'if-none-match': headers.etag })).status).toBe(304);
    expect((await server.visit(app.previewUrl)).headers.etag).not.toBe(headers.etag);
  });
});

describe('the native kit', () => {
  test('every address gives an id that both stores take', () => {
    const label = fc.oneof(fc.stringMatching(/^[a-z0-9]([a-z0-9-]{0,10}[a-z0-9])?$/), fc.constantFrom('new', 'do'));
    const property = fc.property(fc.array(label, { minLength: 2, maxLength: 4 }), (labels) => {
      expect(appIdOf(labels.join('.'))).toMatch(/^(?!.*\b(new|do)\b)[a-z][a-z0-9]*(\.[a-z][a-z0-9]*)+$/);
    });
    fc.assert(property, { seed: 7 });
    expect(appIdOf('my-shop.apps.example.com')).toBe('com.example.apps.myshop');
  });

  test('holds the published version, which reaches its backend and files from another origin', async () => {
    const access = { read: 'anyone', create: 'anyone' };
    const app = await published(server, 'Album', {
      '.env': 'PRIVATE=private-value',
      'backend.json': JSON.stringify({ collections: { photos: { fields: { picture: { type: 'file' } }, access } } }),
      'src/App.tsx': `import { createRecord, useRecords } from '@/lib/backend';
export default function App() {
  const { records } = useRecords('photos');
  return <main>
    <input type="file" onChange={(event) => createRecord('photos', { picture: event.target.files[0] })} />
    {records.map(({ id, picture }) => <img key={id} alt="" src={picture.url} />)}
  </main>;
}`,
    });
    await app.write({ 'public/draft.txt': 'Not published' });
    const kit = await kitOf(server, app);
    expect(JSON.parse(kit['capacitor.config.json'])).toMatchObject({ appId: 'app.setherion.album', appName: 'Album' });
    expect(Object.keys(kit).join()).not.toMatch(/draft|_phone|\.env|backend\.json/);
    expect(String(kit['www/index.html'])).toContain(`<meta name="setherion-backend" content="${app.url}">`);
    expect(await sharp(kit['assets/icon-only.png']).metadata()).toMatchObject({ width: 1024, hasAlpha: false });

    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    // As Android's web view does, this answers https://localhost from the kit's files.
    const page = await browser.newPage({ permissions: ['local-network-access'] });
    await page.route('https://localhost/**', (route) => {
      const path = `www/${new URL(route.request().url()).pathname.slice(1) || 'index.html'}`;
      return route.fulfill({ status: kit[path] ? 200 : 404, body: kit[path], contentType: contentTypeOf(path) });
    });
    await page.goto('https://localhost/');
    await page.setInputFiles('input', { name: 'a.png', mimeType: 'image/png', buffer: kit['assets/icon-only.png'] });
    await expect.poll(() => page.locator('img').evaluate((img) => img.naturalWidth), { timeout: 20_000 }).toBe(1024);
  });
});
