import { expect, onTestFinished, test, vi } from 'vitest';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { accountAt } from '../../support/account.js';
import { pausedEdit } from '../../support/edits.js';
import { exif, heic, latitude, png, svg } from '../../support/pictures.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, markup, useBrowser } from './studio.js';

const server = useSetherion({ model: true });
const newPage = useBrowser(server);

async function linkTo(path, name) {
  const app = await server.owner.project(name);
  const { uploadUrl, message } = await app.call('get_upload_link', { path });
  return { app, uploadUrl, message, holder: accountAt(server, new URL(uploadUrl).hash.slice(1)) };
}

const pick = (page, name, buffer) => page.getByLabel(/^Choose/).setInputFiles({ name, mimeType: 'image/png', buffer });
const told = (page, role, text) => page.getByRole(role).filter({ hasText: text }).waitFor();

async function drop(page, text) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'logo.svg', { type: 'image/svg+xml' }));
    return transfer;
  }, text);
  await page.getByLabel(/^Choose/).dispatchEvent('drop', { dataTransfer });
}

test('a person with no account picks a picture by keyboard, and the assistant can tell', async () => {
  const { app, uploadUrl, message } = await linkTo('./public/logo.png', markup);
  expect(message).toContain('list_versions shows "Upload public/logo.png" after version 1');
  const page = await newPage();
  await page.goto(uploadUrl);
  await page.getByText(markup).waitFor();
  await expectAccessibleInBothLooks(page);
  const buffer = png(240, 120, exif);
  const chooser = page.waitForEvent('filechooser');
  await page.getByLabel('Choose a picture').press('Space');
  await (await chooser).setFiles({ name: 'IMG 1.jpg', mimeType: 'image/jpeg', buffer });
  await told(page, 'status', 'Saved as version 2');
  await expectAccessibleInBothLooks(page);
  expect((await app.call('list_versions')).versions[0].message).toBe('Upload public/logo.png');
  expect((await app.call('list_files')).files).toContainEqual({ path: 'public/logo.png', bytes: buffer.length });
  const address = `${app.previewUrl}/logo.png`;
  expect((await server.visit(address)).bytes.includes(latitude)).toBe(false);
  await page.goto(address);
  expect(await page.locator('img').evaluate((image) => image.naturalWidth * image.naturalHeight)).toBe(240 * 120);
});

test('the wrong kind of file and a running edit are explained, and each has a way on', async () => {
  const { app, uploadUrl } = await linkTo('public/team.jpg', 'Corner Bakery');
  const page = await newPage();
  await page.goto(uploadUrl);
  await pick(page, 'photo.jpg', heic);
  await told(page, 'alert', 'is a HEIC photo, which most browsers cannot show: choose a picture in JPEG format');
  await drop(page, svg.toString());
  await told(page, 'alert', 'This picture is in SVG format, and "public/team.jpg" must be JPEG');
  await expectAccessibleInBothLooks(page);

  const pause = pausedEdit(server.model, 'Hi');
  await app.call('edit_project', { instruction: 'Hi', wait: 0 });
  await pause.reached;
  await button(page, 'Convert it to JPEG and upload').click();
  await told(page, 'alert', 'The app is being edited right now');
  await app.call('cancel_edit');
  await button(page, 'Try again').click();
  await told(page, 'status', 'Saved as version 2');
});

test('an expired link, half a link and a deleted app each get a sentence', async () => {
  const { app, uploadUrl, holder } = await linkTo('public/logo.png');
  const page = await newPage();
  await page.goto(uploadUrl.slice(0, -5));
  await heading(page, 'This link did not work');
  await told(page, 'alert', 'This link is incomplete');

  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_601_000);
  onTestFinished(() => clock.mockRestore());
  expect((await holder.rest('POST', '/upload', png())).json.error).toBe('This link has expired: ask for a new one.');
  await page.goto(uploadUrl);
  await told(page, 'alert', 'This link has expired');
  clock.mockRestore();
  await expectAccessibleInBothLooks(page);

  await app.call('delete_project');
  expect((await holder.rest('POST', '/upload', png())).json.error).toContain('has been deleted');
});

test('a link writes its one picture and nothing else', async () => {
  const { app, holder } = await linkTo('public/logo.svg');
  expect(await app.refused('get_upload_link', { path: 'src/App.tsx' })).toContain("is not a picture's");
  expect(await app.refused('get_upload_link', { path: 'SRC/logo.png' })).toContain('only by case');
  expect((await holder.rest('POST', '/upload', 'export default 1')).status).toBe(422);
  const huge = await holder.rest('POST', '/upload', Buffer.alloc(26 * 2 ** 20));
  expect(huge.json.error).toBe('This file is over the limit of 25 MB: make it smaller.');
  expect((await holder.rest('POST', '/upload?path=public/other.svg', svg)).json.path).toBe('public/logo.svg');
  expect((await holder.rest('GET', `/projects/${app.id}`)).status).toBe(401);
  expect((await server.visit(`/api/links/${holder.key}`)).status).toBe(404);
  const { downloadUrl } = await app.call('export_project');
  expect((await accountAt(server, downloadUrl.split('/').pop()).rest('POST', '/upload', svg)).status).toBe(404);
  expect((await app.call('list_versions')).total).toBe(2);
});
