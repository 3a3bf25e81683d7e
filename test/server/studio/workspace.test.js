import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectAccessible } from '../../support/accessibility.js';
import { appSaying } from '../../support/account.js';
import { editWith, headingEdit, held, pausedEdit, writing } from '../../support/edits.js';
import { signInOwner } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, markup, useBrowser } from './studio.js';

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const eventually = (read) => expect.poll(read, { timeout: 15_000 });

const shop = (name) => `export default function App() {
  return (
    <main>
      <h1>${name} at {location.pathname}</h1>
      <button type="button" className="p-4" onClick={() => history.pushState({}, '', '/menu?day=2')}>Menu</button>
      <button type="button">Hours</button>
    </main>
  );
}`;

function useWorkspace(server) {
  const newPage = useBrowser(server);
  return async (options) => {
    const app = await server.owner.project('Shop');
    await app.write({ 'src/App.tsx': shop('First') });
    const page = await newPage(options);
    const [name, value] = (await signInOwner(server)).cookie.split('=');
    await page.context().addCookies([{ name, value, url: server.url }]);
    await page.goto(app.studioUrl);
    await heading(page, 'Shop');
    const [log, field] = [page.getByRole('log'), page.getByLabel('Instruction', { exact: true })];
    async function send(text) {
      await field.fill(text);
      await eventually(() => button(page, 'Send').isEnabled()).toBe(true);
      await field.press('Enter');
    }
    return { app, page, log, field, send, preview: page.frameLocator('iframe') };
  };
}

describe('with a model', () => {
  const server = useSetherion({ model: true });
  const open = useWorkspace(server);

  test('an edit shows its steps, outlives a reload, and lands in the preview', async () => {
    const { page, log, field, send, preview } = await open();
    const end = held({ text: `Done. ${markup}` });
    server.model.script({ text: 'I will retitle it.', ...writing('src/App.tsx', appSaying('Second')) }, end.reply);
    await send(`Retitle ${markup}`);
    await log.getByText('Changed src/App.tsx').waitFor();
    await eventually(() => field.inputValue()).toBe('');
    await field.fill('Half a thought');
    await page.reload();
    await log.getByText('I will retitle it.', { exact: true }).waitFor();
    expect(await field.inputValue()).toBe('Half a thought');

    end.release();
    await heading(preview, 'Second');
    await log.getByText(`Done. ${markup}`).waitFor();
    await log.getByText(`Retitle ${markup}`).waitFor();
    expect(await log.locator('b, img').count()).toBe(0);
    expect(await log.getByRole('link', { name: 'src/App.tsx', exact: true }).getAttribute('href')).toMatch(
      /code\?file=src%2FApp/,
    );
    await expectAccessible(page);
  });

  test('a stopped or failed edit says so, and its instruction can be used again', async () => {
    const { app, page, log, field, send } = await open({ colorScheme: 'dark' });
    const pause = pausedEdit(server.model, 'Never');
    await send('Take your time');
    await pause.reached;
    await page.getByText('The preview changes when the edit is done').waitFor();
    await button(page, 'Stop').click();
    await log.getByText('Stopped. The app is as it was.').waitFor();
    server.model.script({ status: 401 });
    await send('Try this');
    await log.getByRole('alert').getByText('The edit failed').waitFor();
    await button(page, 'Use this instruction again').click();
    expect(await field.inputValue()).toBe('Try this');
    expect((await app.call('get_project')).project.version).toBe(2);
    await expectAccessible(page);

    await send('x'.repeat(4001));
    await page
      .getByRole('alert')
      .getByText(/4,?000/)
      .waitFor();
    expect(await field.inputValue()).toHaveLength(4001);
  });

  test("an assistant's changes show by themselves, and the preview keeps its route", async () => {
    const { app, page, log, preview } = await open();
    await button(preview, 'Menu').click();
    await eventually(() => page.getByLabel('Page path').inputValue()).toBe('/menu?day=2');
    await app.write({ 'src/App.tsx': shop('Second') });
    await heading(preview, 'Second at /menu');
    await log.getByRole('link', { name: /^Version 3/ }).waitFor();
    await editWith(server, app, [{ text: 'It is a shop.' }], { prompt: 'What is this?' });
    await log.getByText('It is a shop.').waitFor();

    await page.getByLabel('Page path').fill('about');
    await page.keyboard.press('Enter');
    await heading(preview, 'Second at /about');
    expect(await page.getByLabel('Open in a new tab').getAttribute('href')).toBe(`${app.previewUrl}/about`);
    await button(page, 'Phone width').click();
    await eventually(() => preview.locator('html').evaluate(() => innerWidth)).toBe(390);

    await app.call('delete_project');
    await heading(page, 'This app did not open');
  });

  test('build problems and errors in the page offer a fix', async () => {
    const { app, page, preview } = await open();
    await app.write({ 'src/App.tsx': 'export default <' });
    await page.getByText('Version 3 does not build').waitFor();
    await expectAccessible(page);
    const thrower = `setTimeout(() => dispatchEvent(new ErrorEvent('error', { message: ${JSON.stringify(markup)} })));`;
    server.model.script(writing('src/App.tsx', thrower + appSaying('Builds')), { text: 'It builds.' });
    await button(page, 'Fix this').click();
    await heading(preview, 'Builds');
    expect(server.model.requests.at(-1).text).toMatch(/so that the app builds\.\nsrc\/App\.tsx:1 /);

    await page.getByRole('alert').getByText(markup).waitFor();
    server.model.script(...headingEdit('Mended'));
    await button(page, 'Fix this').click();
    await heading(preview, 'Mended');
    expect(server.model.requests.at(-1).text).toContain(`"${markup}" on "/"`);
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('on a phone, an element and pictures go with the next instruction', async () => {
    const { app, page, log, field, send, preview } = await open({ viewport: { width: 390, height: 800 } });
    await page.getByRole('link', { name: 'Preview', exact: true }).click();
    await heading(preview, 'First at /');
    await button(page, 'Select').click();
    await preview.locator('[popover]').waitFor({ state: 'attached' });
    await expectAccessible(page);
    await button(preview, 'Menu').click();
    await eventually(() => field.evaluate((input) => input === document.activeElement)).toBe(true);

    const file = { name: 'logo.png', mimeType: 'image/png', buffer: Buffer.from(png, 'base64') };
    await page.locator('input[type=file]').setInputFiles(file);
    await page.getByLabel('Use of logo.png').selectOption('Add to the app');
    const hand = (how, name, type) =>
      field.evaluate(
        (input, { how, name, type, png }) => {
          const data = new DataTransfer();
          data.items.add(new File([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))], name, { type }));
          const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
          input.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
        },
        { how, name, type, png },
      );
    await hand('paste', 'pasted.png', 'image/png');
    await button(page, 'Remove pasted.png').waitFor();
    await hand('drop', 'dropped.png', 'image/png');
    await button(page, 'Remove dropped.png').waitFor();
    await hand('drop', 'notes.pdf', 'application/pdf');
    await page.getByText('"notes.pdf" is not a picture').waitFor();
    await expectAccessible(page);

    server.model.script({ status: 401 });
    await send('Put the logo here');
    await button(page, 'Use this instruction again').click();
    await button(page, 'Remove dropped.png').waitFor();
    server.model.script(...headingEdit('Pointed'));
    await button(page, 'Send').click();
    await log.getByRole('link', { name: 'public/logo.png' }).waitFor();
    await eventually(() =>
      log
        .getByAltText('pasted.png')
        .last()
        .evaluate((picture) => picture.naturalWidth),
    ).toBe(1);
    const [edit] = (await server.owner.rest('GET', `/projects/${app.id}/edits`)).json.edits;
    expect(edit.pictures.map(({ use }) => use)).toEqual(['asset', 'look', 'look']);
    const selector = '#root > main > button:nth-of-type(1)';
    expect(edit.element).toEqual({ tag: 'button', text: 'Menu', selector, classes: 'p-4', path: '/' });
    expect(await page.getByRole('button', { name: /^Remove/ }).count()).toBe(0);
  });

  test('the keyboard can select an element, or give up', async () => {
    const { page, preview } = await open();
    const marker = preview.locator('[popover]');
    for (const key of ['Escape', 'Enter']) {
      await button(page, 'Select').press('Enter');
      await marker.waitFor({ state: 'attached' });
      await button(preview, 'Hours').press(key);
      await marker.waitFor({ state: 'detached' });
      await eventually(() => button(page, 'Remove the selection').count()).toBe(key === 'Enter' ? 1 : 0);
    }
  });

  test("an app's own messages cannot point at anything, or lead to another host", async () => {
    const { app, page, preview } = await open();
    await heading(preview, 'First at /');
    await preview.locator('html').evaluate(() => {
      const picked = { type: 'picked', tag: 'h1', text: 'Delete it all' };
      const odd = [{ type: 'error', message: { no: 'text' } }, picked, { type: 'path', path: '//example.test/a' }];
      parent.postMessage(null, '*');
      for (const message of odd) parent.postMessage({ setherion: true, ...message }, '*');
    });
    const address = () => page.getByLabel('Open in a new tab').getAttribute('href');
    await eventually(address).toBe(`${app.previewUrl}/example.test/a`);
    expect(await page.getByText('Delete it all').count()).toBe(0);
  });

  test('a hidden tab holds no stream, and catches up when it is shown', async () => {
    const { app, page, log, send, preview } = await open();
    const streams = new Set();
    page.on('request', (request) => request.url().endsWith('/events') && streams.add(request));
    for (const end of ['requestfinished', 'requestfailed']) page.on(end, (request) => streams.delete(request));
    await page.reload();
    const pause = pausedEdit(server.model, 'Second');
    await send('Retitle it');
    await log.getByText('Changed src/App.tsx').waitFor();
    const become = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, 'visibilityState', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    expect([...streams].filter((request) => request.url().includes('/edits/'))).toHaveLength(1);
    await become('hidden');
    await eventually(() => streams.size).toBe(0);
    pause.release();
    await app.call('edit_status', { wait: 50 });
    await become('visible');
    await heading(preview, 'Second');
  });
});

describe('with no model', () => {
  const server = useSetherion();
  const open = useWorkspace(server);

  test('the workspace says so, and leads to the two ways on', async () => {
    const { page, field } = await open();
    await page.getByText('No model is set').waitFor();
    const target = (name) => page.getByRole('link', { name }).getAttribute('href');
    expect([await target('Choose a model'), await target('Connect an AI assistant')]).toEqual(['/model', '/connect']);
    expect(await field.count()).toBe(0);
    await expectAccessible(page);
  });

  test('the script is in the preview alone, and tells nothing to another site that frames it', async () => {
    const { app, page, preview } = await open();
    const { url } = await app.call('publish_project');
    const script = '/_setherion/preview.js';
    expect((await server.visit(app.previewUrl)).text).toContain(script);
    expect((await server.visit(url)).text).not.toContain(script);
    expect((await server.visit(url + script)).status).toBe(404);

    const html = `<script>heard = []; onmessage = ({ data }) => heard.push(data)</script><iframe src="${app.previewUrl}">`;
    const other = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => other.close());
    await page.goto(`http://127.0.0.1:${other.address().port}`);
    await heading(preview, 'First at /');
    await page.evaluate(() => frames[0].postMessage({ setherion: true, picking: true }, '*'));
    await button(preview, 'Menu').click();
    expect(await preview.locator('html').evaluate(() => location.pathname)).toBe('/menu');
    await preview.locator('html').evaluate(() => parent.postMessage('last', '*'));
    await eventually(() => page.evaluate(() => window.heard)).toEqual(['last']);
  });
});
