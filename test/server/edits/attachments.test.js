import { describe, expect, onTestFinished, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { headingEdit, held, pausedEdit, writing } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { exif, heic, latitude, png, svg } from '../../support/pictures.js';
import { startSetherion, useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });
const done = { text: 'Done.' };
const attached = (name, content, use) => ({ name, content: content.toString('base64'), use });
const send = (app, body, { owner } = server) =>
  owner.rest('POST', `/projects/${app.id}/edits`, { prompt: 'Use this.', ...body });
const listEdits = async (app, query = '') => (await server.owner.rest('GET', `/projects/${app.id}/edits${query}`)).json;
const assetsOf = async (app) =>
  (await app.call('list_files')).files.map(({ path }) => path).filter((path) => /^public\/(logo|picture)/i.test(path));

async function edit(app, body, ...replies) {
  const before = server.model.requests.length;
  server.model.script(...replies);
  return { run: (await send(app, body)).json, requests: server.model.requests.slice(before) };
}

const wireParts = {
  'openai-compatible': (body, data) => [
    body.messages[1].content,
    { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } },
  ],
  anthropic: (body, data) => [
    body.messages[0].content,
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data } },
  ],
  openai: (body, data) => [
    body.input.find(({ role }) => role === 'user').content,
    { type: 'input_image', image_url: `data:image/png;base64,${data}`, detail: 'high' },
  ],
  google: (body, data) => [body.contents[0].parts, { inlineData: { mimeType: 'image/png', data } }],
};

test.each(Object.keys(wireParts))('%s gets a picture in its own form, after a restart too', async (provider) => {
  const model = await startModel({ provider });
  const own = await startSetherion(model.env);
  onTestFinished(() => own.close().then(model.close));
  const app = await own.owner.project();
  const [sketch, logo] = [attached('sketch.jpg', png(700, 700), 'look'), attached('Logo.svg', svg, 'asset')];
  const pause = held(done);
  const uncounted = { usage: { input: 0, output: 0 } };
  model.script({ ...writing('src/App.tsx', appSaying('Hi')), ...uncounted }, pause.reply, { ...done, ...uncounted });
  await send(app, { pictures: [sketch, logo], wait: 0 }, own);
  await pause.reached;
  const { content } = await own.db().selectFrom('runCheckpoints').select('content').executeTakeFirstOrThrow();
  expect(content.length).toBeLessThan(sketch.content.length / 10);
  await own.restart();

  const run = await app.call('edit_status', { wait: 50 });
  expect(run.changedFiles).toEqual(['public/logo.svg', 'src/App.tsx']);
  expect(run.usage.inputTokens).toBeLessThan(25_000);
  expect(model.requests).toHaveLength(3);
  for (const { body, text } of model.requests) {
    const [parts, picture] = wireParts[provider](body, sketch.content);
    expect(parts).toMatchObject([{}, picture, {}]);
    expect(text).toContain('"Logo.svg" is public/logo.svg, at the address /logo.svg');
  }
});

describe('assets', () => {
  test('get plain names that replace nothing, and are served', async () => {
    const app = await server.owner.project();
    await app.write({ 'public/Logo.png': 'Older' });
    const pictures = [attached('C:\\Me\\LOGO.jpeg', png(), 'asset'), attached('../logo.png', png(), 'asset')];
    pictures.push(attached('猫', png(8001, 1), 'asset'));
    const { run, requests } = await edit(app, { pictures }, done);
    expect(run.changedFiles).toEqual(['public/logo-2.png', 'public/logo-3.png', 'public/picture.png']);
    expect(requests[0].body.messages[1].content.filter(({ type }) => type === 'image_url')).toHaveLength(2);
    expect((await server.visit(`${run.previewUrl}/logo-2.png`)).headers['content-type']).toBe('image/png');
    expect((await edit(app, { pictures }, done)).run.changedFiles).toEqual([]);
  });

  test('do not tell the provider or a visitor where a photo was taken', async () => {
    const pictures = [attached('logo.png', png(4, 3, exif), 'asset')];
    const { run, requests } = await edit(await server.owner.project(), { pictures }, done);
    const sent = Buffer.from(requests[0].body.messages[1].content[1].image_url.url.split(',')[1], 'base64');
    expect(sent.includes(latitude)).toBe(false);
    expect((await server.visit(`${run.previewUrl}/logo.png`)).bytes).toEqual(sent);
  });

  test('do not land with an edit that fails or is cancelled', async () => {
    const app = await server.owner.project();
    const pictures = [attached('logo.png', png(), 'asset')];
    expect((await edit(app, { pictures }, { status: 401 })).run.ok).toBe(false);
    const pause = pausedEdit(server.model, 'Hi');
    await send(app, { pictures, wait: 0 });
    await pause.reached;
    expect((await send(app, { pictures, wait: 0 })).status).toBe(202);
    expect((await send(app, { pictures: [attached('logo.png', png(), 'asset')] })).json.code).toBe('edit_running');
    await app.call('cancel_edit');
    expect(await assetsOf(app)).toEqual([]);
  });

  test('do not pass for the work of a model that only wrote code in its reply', async () => {
    const pictures = [attached('logo.svg', svg, 'asset')];
    const { run } = await edit(
      await server.owner.project(),
      { pictures },
      { text: '```tsx\n<img />\n```' },
      ...headingEdit('Hi'),
    );
    expect(run.changedFiles).toContain('src/App.tsx');
  });
});

test.each([
  [400, 'unknown variant `image_url`, expected `text`'],
  [400, 'messages[1].content must be a string'],
  [404, 'No endpoints found that support image input'],
  [500, 'image input is not supported'],
])('a model that answers a picture with %i "%s" is named, and can still use an asset', async (status, message) => {
  const app = await server.owner.project();
  const looked = await edit(app, { pictures: [attached('a.png', png())] }, { status, message });
  expect(looked.run.error).toMatch(
    /scripted-model does not take the attached pictures .* without them, or choose a model/,
  );
  expect(looked.requests).toHaveLength(1);

  const pictures = [attached('logo.png', png(), 'asset')];
  const { run, requests } = await edit(app, { pictures }, { status, message }, ...headingEdit('Hi'));
  expect(run.changedFiles).toContain('public/logo.png');
  expect(requests.map(({ body }) => typeof body.messages[1].content)).toEqual(['object', 'string', 'string']);
});

test.each([
  [[attached('a.png', Buffer.from('<html><svg/></html>'))], 'is not a picture'],
  [[attached('a.png', png().subarray(0, 12))], 'is not a picture'],
  [[attached('a.png', Buffer.alloc(0))], 'is empty'],
  [[attached('a.jpg', heic, 'asset')], 'is a HEIC photo'],
  [[attached('a.svg', svg)], 'models cannot look at'],
  [[attached('a.png', png(1800, 1800))], 'over the 3 MB'],
  [[attached('a.png', png(1, 8001))], '8,000 pixels'],
  [[{ name: 'a.png', content: 'é' }], 'is not base64'],
  [Array(5).fill(attached('a.png', png())), 'more than 4'],
])('bad pictures are refused before an edit starts (%#)', async (pictures, cause) => {
  const app = await server.owner.project();
  const { status, json } = await send(app, { pictures });
  expect([status, json.error]).toEqual([400, expect.stringContaining(cause)]);
  expect((await listEdits(app)).total).toBe(0);
});

test("an element leads the model to its source, and shows it no value of the app's .env", async () => {
  const app = await server.owner.project();
  const button = (label) =>
    `export default () => (\n  <button className="px-4 w-1/2">\n    ${label}\n  </button>\n);\n`;
  await app.write({
    'src/a/One.tsx': button('Call us'),
    'src/a/Two.tsx': button('Book a\n    table (free)'),
    '.env': 'VITE_CODE=pumpernickel-7731\n',
  });
  const element = {
    tag: 'button',
    text: 'BOOK A TABLE (FREE)',
    selector: null,
    classes: 'px-4 w-1/2',
    path: '/?c=pumpernickel-7731',
  };
  const [{ text }] = (await edit(app, { prompt: 'Red.', element }, done)).requests;
  expect(text).toContain('It is likely written at src/a/Two.tsx:3, src/a/One.tsx:2');
  expect(text.match(/<file path="(.+)">/)[1]).toBe('src/a/Two.tsx');
  expect(text).not.toContain('pumpernickel');
});

test('edits are listed newest first, with what came with them', async () => {
  const app = await server.owner.project();
  const element = { tag: 'h1', text: 'Hi', selector: 'h1', classes: '', path: '/' };
  await edit(app, { prompt: 'One', element, pictures: [attached('<b>.svg', svg, 'asset')] }, { status: 401 });
  const pause = pausedEdit(server.model, 'Hi');
  await send(app, { prompt: 'Two', wait: 0 });
  await pause.reached;
  const { edits } = await listEdits(app);
  expect(edits).toMatchObject([
    { prompt: 'Two', status: 'running', finishedAt: null, pictures: [], element: null },
    { prompt: 'One', ok: false, finishedAt: expect.any(String), pictures: [{ name: '<b>.svg' }], element },
  ]);
  expect((await server.visit(edits[1].pictures[0].url)).headers).toMatchObject({
    'content-type': 'image/svg+xml',
    'content-disposition': expect.stringMatching(/^attachment/),
    'content-security-policy': expect.stringMatching(/^sandbox/),
  });
  expect(await listEdits(app, '?offset=1')).toMatchObject({ total: 2, nextOffset: null, edits: [{ prompt: 'One' }] });
  await app.call('cancel_edit');
});
