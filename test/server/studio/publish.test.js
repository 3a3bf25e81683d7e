import { afterAll, expect, test, vi } from 'vitest';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { publishBackend } from '../../support/app-backend.js';
import { startDns } from '../../support/dns.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, markup, submit } from './studio.js';
import { confirm, download, shows, useTabs } from './tabs.js';

vi.setConfig({ testTimeout: 180_000 });
const dns = await startDns();
afterAll(dns.close);
const server = useSetherion({ env: dns.env });
const open = useTabs(server);

const current = async (project) => (await project.call('get_project')).project;
const isZip = (file) => file.subarray(0, 2).toString() === 'PK';

test('settings rename an app, prove its domain, export it and take it down', async () => {
  const project = await server.owner.project('Corner Bakery');
  await project.call('publish_project');
  const page = await open(project, 'settings');
  await submit(page, { Name: markup, Address: 'www' });
  await shows(page.getByRole('alert'), /^The address "www"/);
  await project.call('update_project', { knowledge: 'Set by an assistant' });
  await submit(page, { Address: 'bread' });
  await heading(page, markup);
  expect(await current(project)).toMatchObject({ slug: 'bread', knowledge: 'Set by an assistant' });

  await submit(page, { Domain: 'www.example.com' });
  await shows(page, 'This server has no public address yet');
  await button(page, 'Verify').click();
  await page.getByRole('status').filter({ hasText: 'TXT' }).waitFor();
  await expectAccessibleInBothLooks(page);
  const proof = (await current(project)).domain.records.find(({ type }) => type === 'TXT');
  await shows(page, proof.value);
  dns.txt.set(proof.name, [proof.value]);
  await button(page, 'Verify').click();
  await shows(page, /^Verified$/);
  await button(page, 'Remove domain').click();
  await confirm(page, 'Remove');
  expect(isZip(await download(page, 'Download zip'))).toBe(true);

  await button(page, 'Unpublish').click();
  await confirm(page, 'Unpublish');
  expect(await current(project)).toMatchObject({ url: null, domain: null });
  await button(page, 'Move to trash').click();
  await confirm(page, 'Move to trash');
  await page.waitForURL('/');
  expect((await server.owner.rest('GET', '/trash')).json.projects).toMatchObject([{ id: project.id }]);
});

test('settings open again after a reload, though far too long a text was pasted into them', async () => {
  const page = await open(await server.owner.project('Long notes'), 'settings');
  await page.getByLabel('Name', { exact: true }).fill('Typed before');
  await page.getByLabel('Standing notes').fill('A whole book. '.repeat(8000));
  await page.reload();
  expect(await page.getByLabel('Name', { exact: true }).inputValue({ timeout: 10_000 })).toBe('Typed before');
});

test('wider access needs consent, and a live app has a QR code, steps and a kit', async () => {
  const notes = (read) => ({ collections: { notes: { fields: { title: { type: 'text' } }, access: { read } } } });
  const { project } = await publishBackend(server.owner, notes('owner'), 'Book club');
  await project.call('change_records', { collection: 'notes', changes: [{ create: { title: 'Private' } }] });
  await project.write({ 'backend.json': JSON.stringify(notes('anyone')) });
  const page = await open(project, 'settings');
  const dialog = page.getByRole('dialog');
  await button(page, 'Publish').click();
  await shows(dialog, 'Visitors see version 2, and the newest is 3.');
  await button(dialog, 'Publish version 3').click();
  await shows(dialog, 'tick the box');
  await expectAccessibleInBothLooks(page);
  expect((await current(project)).publishedVersion).toBe(2);
  await dialog.getByLabel('Allow wider access').check();
  await button(dialog, 'Publish version 3').click();
  await shows(dialog, 'Up to date');

  await page.waitForFunction(() => document.querySelector('img[alt^="QR code"]')?.naturalWidth > 0);
  await dialog.getByRole('tab', { name: 'Phone' }).click();
  await shows(dialog, /^iPhone:/);
  await shows(dialog, /^Android:/);
  await dialog.getByRole('tab', { name: 'App stores' }).click();
  expect(isZip(await download(page, 'Download the kit'))).toBe(true);
  await expectAccessibleInBothLooks(page);
});

test('advice names the parts of the studio, and no operation', async () => {
  const project = await server.owner.project('Notices');
  const notices = { fields: { title: { type: 'text' } }, access: { create: 'admin' } };
  await project.write({ 'backend.json': JSON.stringify({ signUp: 'closed', collections: { notices } }) });
  const page = await open(project, 'settings');
  await button(page, 'Publish').click();
  await shows(page, 'make one under Users in the Data tab.');
  expect(await page.getByRole('dialog').textContent()).not.toMatch(/\w_\w/);
  await project.call('delete_project');
  await shows(page, 'it may be in the trash');
});

test('a version that does not build is not offered, and a failed check can be overruled', async () => {
  await server.restart({ SETHERION_BROWSER: '' });
  const project = await server.owner.project('Corner Bakery');
  await project.write({ 'src/App.tsx': 'export default <' });
  const page = await open(project, 'settings');
  await button(page, 'Publish').click();
  await shows(page, 'does not build, so it cannot be published');
  // The studio's preview runs the app too, so it is kept from loading this one.
  await page.route(`${project.previewUrl}/**`, (route) => route.abort());
  await project.write({ 'src/App.tsx': "export default function App() { throw new Error('Burnt'); }" });
  await button(page, 'Publish version 3').click();
  await page.getByRole('dialog').getByText('Burnt').waitFor({ timeout: 90_000 });
  await expectAccessibleInBothLooks(page);
  expect((await current(project)).url).toBeNull();
  await button(page, 'Publish anyway').click();
  await heading(page, 'Your app is live');
  expect((await current(project)).publishedVersion).toBe(3);
});
