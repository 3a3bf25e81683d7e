import { randomBytes } from 'node:crypto';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
const video = randomBytes(5000);
let project;
let url;
let page;
let script;
const get = (path, headers, method) => server.visit(url, { path, headers, method });

beforeAll(async () => {
  project = await server.owner.project('Served');
  await project.write({
    '.env': 'PRIVATE=private-value',
    'backend.json': '{ "collections": {} }',
    NOTES: 'private-value',
    'public/.env': 'PRIVATE=private-value',
    'public/carte du café 100%.txt': 'crème',
    'public/docs/index.html': '<h1>Docs</h1>',
    'public/.well-known/security.txt': 'contact',
  });
  const changes = [{ path: 'public/clip.mp4', content: video.toString('base64'), encoding: 'base64' }];
  await project.call('change_files', { changes });
  ({ url } = await project.call('publish_project'));
  page = await get('/');
  [script] = page.text.match(/\/_assets\/[^"]+\.js/);
});

describe('paths', () => {
  test.each([
    '/menu/42',
    '/menu/42/?a=b.js',
    '/people/ada.lovelace',
    '/sale/50%',
    '/caf%C3%A9',
    '/a%00',
    '//a',
    '/NOTES',
  ])('%s is the app', async (path) => {
    expect(await get(path)).toMatchObject({ status: 200, text: page.text });
  });

  test.each([
    '/missing.png',
    '/menu/missing.JS',
    '/model.glb',
    '/_assets/missing',
    '/_assets/%00.js',
    '/src/App.tsx',
    '/package.json',
    '/backend.json',
    '/.env',
    '/%2eenv',
    '/..%2f.env',
    '/.git/config',
  ])('%s is not found, live or in the preview', async (path) => {
    for (const origin of [url, project.previewUrl]) {
      const { status, headers } = await server.visit(origin, { path });
      expect([status, headers['cache-control']]).toEqual([404, 'no-store']);
    }
  });

  test.each([
    ['/carte du café 100%.txt', 'crème'],
    ['/carte du cafe\u0301 100%.txt', 'crème'],
    ['/docs/', '<h1>Docs</h1>'],
    ['/.well-known/security.txt', 'contact'],
  ])('%s is its public file', async (path, text) => {
    const response = await get(encodeURI(path));
    expect(response).toMatchObject({ status: 200, text });
    expect(response.headers['content-type']).toMatch(/^text\/\w+; charset=utf-8$/);
  });
});

describe('origins', () => {
  test('each app and each preview has its own', async () => {
    const other = await server.owner.project('Neighbour');
    const otherUrl = (await other.call('publish_project')).url;
    const addresses = [server.url, url, project.previewUrl, otherUrl, other.previewUrl];
    expect(new Set(addresses.map((address) => new URL(address).origin)).size).toBe(5);
    expect((await server.visit(otherUrl)).text).toContain('<title>Neighbour</title>');
    expect((await server.visit(`${otherUrl}/clip.mp4`)).status).toBe(404);
    expect((await server.visit(other.previewUrl)).headers['x-robots-tag']).toBe('noindex');
    expect(page.headers).not.toHaveProperty('x-robots-tag');
  });

  test("the platform's serves nothing of an app", async () => {
    for (const path of ['/', '/index.html', '/served/', script, `/projects/${project.id}`]) {
      const { text } = await server.visit(path, { headers: { 'x-forwarded-host': new URL(url).host } });
      expect(text).not.toMatch(/<title>Served|import/);
      expect(text).not.toContain(script);
    }
  });

  test("an app's serves nothing of the platform, even with a key", async () => {
    const headers = { authorization: `Bearer ${server.owner.key}` };
    for (const path of ['/api/v1/projects', '/healthz']) expect((await get(path, headers)).text).toBe(page.text);
    expect(await get('/api/mcp', headers, 'POST')).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
    for (const label of ['nobody', 'www', 'a.served', 'preview--0']) {
      const response = await server.visit(`http://${label}.localhost:${server.port}/api/v1/projects`, { headers });
      expect(response).toMatchObject({ status: 404, text: expect.stringContaining('No app here') });
    }
  });

  test('capitals and a final dot name the same app', async () => {
    expect((await get('/', { host: `SERVED.localhost.:${server.port}` })).text).toBe(page.text);
  });
});

describe('transfer', () => {
  test('a page is checked each time, and a hashed asset is kept for good', async () => {
    expect(page.headers['cache-control']).toBe('no-cache');
    expect((await get(script)).headers).toMatchObject({
      'cache-control': 'public, max-age=31536000, immutable',
      'content-type': 'text/javascript; charset=utf-8',
      'x-content-type-options': 'nosniff',
    });
  });

  test('a matching ETag gets 304', async () => {
    const { etag } = page.headers;
    for (const tags of [etag, `W/${etag}`, `"other", ${etag}`]) {
      expect(await get('/', { 'if-none-match': tags })).toMatchObject({ status: 304, text: '', headers: { etag } });
    }
    expect((await get('/', { 'if-none-match': '"other"' })).status).toBe(200);
  });

  test.each([
    ['gzip, deflate, br, zstd', 'br', brotliDecompressSync],
    ['gzip', 'gzip', gunzipSync],
    ['br;q=0, gzip;q=0.5', 'gzip', gunzipSync],
    ['identity', undefined, (bytes) => bytes],
  ])('Accept-Encoding: %s gets %s', async (accepted, encoding, decode) => {
    const { headers, bytes } = await get(script, { 'accept-encoding': accepted });
    expect([headers['content-encoding'], headers.vary]).toEqual([encoding, 'Accept-Encoding']);
    expect(decode(bytes).toString()).toBe((await get(script)).text);
    expect((await get(script, { 'accept-encoding': accepted, 'if-none-match': headers.etag })).status).toBe(304);
  });

  test('HEAD has the headers of GET and no body', async () => {
    const [whole, head] = [
      await get(script, { 'accept-encoding': 'br' }),
      await get(script, { 'accept-encoding': 'br' }, 'HEAD'),
    ];
    expect({ ...head.headers, date: '' }).toEqual({ ...whole.headers, date: '' });
    expect([head.text, Number(head.headers['content-length'])]).toEqual(['', whole.bytes.length]);
  });

  test.each([
    [{ range: 'bytes=0-1' }, 206, 'bytes 0-1/5000', [0, 2]],
    [{ range: 'bytes=4000-' }, 206, 'bytes 4000-4999/5000', [4000]],
    [{ range: 'bytes=-10' }, 206, 'bytes 4990-4999/5000', [4990]],
    [{ range: 'bytes=10-99999' }, 206, 'bytes 10-4999/5000', [10]],
    [{ range: 'bytes=5000-' }, 416, 'bytes */5000', [0, 0]],
    [{ range: 'bytes=0-1,5-6' }, 200, undefined, [0]],
    [{ range: 'nonsense' }, 200, undefined, [0]],
    [{ range: 'lines=9000-' }, 200, undefined, [0]],
    [{ range: 'bytes=0-1', 'if-range': '"older"' }, 200, undefined, [0]],
  ])('%j gets %i', async (headers, status, contentRange, part) => {
    const response = await get('/clip.mp4', { 'accept-encoding': 'br', ...headers });
    expect([response.status, response.headers['content-range']]).toEqual([status, contentRange]);
    expect(response.bytes).toEqual(video.subarray(...part));
  });
});
