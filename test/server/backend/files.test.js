import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { noRateLimit, publishBackend } from '../../support/app-backend.js';
import { launchBrowser } from '../../support/browser.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion(noRateLimit);
const fields = { title: { type: 'text' }, file: { type: 'file' }, parent: { type: 'reference', collection: 'items' } };
const readBy = (read) => ({ collections: { items: { fields, access: { read } } } });

let app;
let ada;
beforeAll(async () => {
  app = await publishBackend(server.owner, readBy('owner'));
  ada = await app.live.signUp('ada@example.com');
});
afterEach(() => vi.useRealTimers());

const upload = (content, name, type, caller = ada) =>
  caller.create('items', {}, { file: new File([content], name, { type }) });
const statusOf = async ({ file }) => (await server.visit(file.url)).status;

test('a file comes back whole, in ranges, and from the cache, under its own name', async () => {
  const bytes = Buffer.from([0, 255, 13, 10, 45, 45, 128]);
  const { file } = await upload(bytes, "Zoë's 100% (1).mp4", 'video/mp4');
  expect(file).toEqual({ name: "Zoë's 100% (1).mp4", type: 'video/mp4', bytes: 7, url: expect.any(String) });
  const whole = await server.visit(file.url);
  expect([whole.bytes, whole.headers['content-type']]).toEqual([bytes, 'video/mp4']);
  expect(whole.headers['content-disposition']).toBe("inline; filename*=UTF-8''Zo%C3%AB%27s%20100%25%20%281%29.mp4");
  expect(whole.headers['cache-control']).toMatch(/^private, max-age=\d{4}$/);
  expect((await server.visit(file.url, { headers: { range: 'bytes=1-2' } })).bytes).toEqual(bytes.subarray(1, 3));
  expect((await server.visit(file.url, { headers: { 'if-none-match': whole.headers.etag } })).status).toBe(304);
});

test.each([
  ['photo.JPG', '', 'image/jpeg'],
  ['memo', 'audio/webm;codecs=opus', 'audio/webm'],
  ['..', 'text/html', 'application/octet-stream'],
  ['写'.repeat(5000), 'image/png', 'image/png'],
])('upload %# is served with a fitting type', async (name, type, served) => {
  const { status, headers } = await server.visit((await upload('a', name, type)).file.url);
  expect([status, headers['content-type']]).toEqual([200, served]);
});

test('a link stays the same for an hour, lasts another, and then expires', async () => {
  const hour = 3_600_000;
  const start = Math.ceil(Date.now() / hour) * hour;
  vi.useFakeTimers({ toFake: ['Date'], now: start });
  const made = await upload('a', 'a.png', 'image/png');
  vi.setSystemTime(start + hour - 1);
  expect((await ada.read('items', made.id)).file.url).toBe(made.file.url);
  vi.setSystemTime(start + 2 * hour - 1000);
  expect(await statusOf(made)).toBe(200);
  vi.setSystemTime(start + 2 * hour);
  expect([await statusOf(made), await statusOf(await ada.read('items', made.id))]).toEqual([404, 200]);
});

test('a link that was altered is refused', async () => {
  const { file } = await upload('a', 'a.png', 'image/png');
  for (const url of [file.url.replace('/files/', '/files/W'), file.url.replace(/.\/a\.png$/, '/a.png')]) {
    expect(await statusOf({ file: { url } })).toBe(404);
  }
});

test('sending a file back keeps it, and replacing or clearing it ends its link', async () => {
  const made = await upload('one', 'a.png', 'image/png');
  const update = async (...args) => (await ada.request('PATCH', `data/items/${made.id}`, ...args)).json.record;
  expect((await server.visit((await update({ ...made, title: 'renamed' })).file.url)).text).toBe('one');
  const replaced = await update({}, { file: new File(['two'], 'a.png') });
  expect([await statusOf(made), await statusOf(replaced)]).toEqual([404, 200]);
  expect([(await update({ file: null })).file, await statusOf(replaced)]).toEqual([null, 404]);
});

test('an expanded record has links too, and no hash', async () => {
  const parent = await upload('parent', 'a.png', 'image/png');
  const { id } = await ada.create('items', { parent: parent.id });
  const { file } = (await ada.read('items', `${id}?expand=parent`)).expanded.parent;
  expect([file.hash, (await server.visit(file.url)).text]).toEqual([undefined, 'parent']);
});

test('a link follows the present rule and the present role of its reader', async () => {
  const { live, publish, admin, project } = await publishBackend(server.owner, readBy('anyone'));
  const [owner, boss] = [await live.signUp('ada@example.com'), await admin()];
  const whenPublic = await upload('a', 'a.png', 'image/png', owner);
  await publish(readBy('owner'));
  const links = [whenPublic, await owner.read('items', whenPublic.id), await boss.read('items', whenPublic.id)];
  expect(await Promise.all(links.map(statusOf))).toEqual([404, 200, 200]);
  await project.call('update_app_user', { email: boss.user.email, stage: 'live', role: 'user' });
  expect(await Promise.all(links.map(statusOf))).toEqual([404, 200, 404]);
});

test('a form that cannot be read is refused', async () => {
  const headers = { 'content-type': 'multipart/form-data; boundary=x' };
  expect((await ada.raw('POST', 'data/items', { headers, body: 'cut' })).json.error).toContain('cannot be read');
  expect((await ada.request('POST', 'data/items', {}, { title: 'loose' })).json.error).toContain('$data');
});

test('in a browser, pictures show and no upload runs as the app', async () => {
  const mark = "localStorage.setItem('ran', 'yes')";
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><script>${mark}</script></svg>`;
  const dot = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
  const urlOf = async (...args) => (await upload(...args)).file.url;
  const [svg, gif] = [await urlOf(drawing, 'a.svg', 'image/svg+xml'), await urlOf(dot, 'a.gif', 'image/gif')];
  const html = await urlOf(`<script>${mark}</script>`, 'a.html', 'text/html');
  const disguised = await urlOf(`<script>${mark}</script>`, 'a.html', 'image/png');
  const script = await urlOf(mark, 'a.js', 'text/javascript');

  await using browser = await launchBrowser();
  const page = await browser.newPage();
  for (const url of [svg, html]) await expect(page.goto(url)).rejects.toThrow('Download is starting');
  await page.goto(disguised);
  await page.goto(app.live.address);
  await expect(page.addScriptTag({ url: script })).rejects.toThrow();
  const widthOf = (src) =>
    page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return image.naturalWidth;
    }, src);
  expect([await widthOf(svg), await widthOf(gif)]).toEqual([7, 1]);
  expect(await page.evaluate(() => localStorage.getItem('ran'))).toBeNull();
});
