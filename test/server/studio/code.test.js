import { expect, test, vi } from 'vitest';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { appSaying } from '../../support/account.js';
import { png } from '../../support/pictures.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, markup, submit } from './studio.js';
import { confirm, shows, useTabs } from './tabs.js';

vi.setConfig({ testTimeout: 180_000 });
const server = useSetherion();
const open = useTabs(server);

const editor = (page) => page.getByRole('textbox', { name: /^Text of/ });

async function typeAtTop(page, text) {
  await editor(page).press('Control+Home');
  await page.keyboard.insertText(text);
}

async function stored(project, path) {
  let text = '';
  for (let offset = 0; offset !== null; ) {
    const page = await project.call('read_file', { path, offset });
    text += page.content;
    offset = page.nextOffset;
  }
  return text;
}

test('a long file is saved whole, with its line ends and mark, after a tab switch and a failed save', async () => {
  const project = await server.owner.project();
  const lines = Array.from({ length: 6000 }, (_, index) => `Line ${index} 🥐 café\r\n`).join('');
  await project.write({ 'notes.txt': `\uFEFF${lines}` });
  const page = await open(project, 'code?file=notes.txt&line=5000');
  await shows(page.locator('.cm-activeLine'), 'Line 4999');
  await typeAtTop(page, 'First\n');

  await page.getByRole('link', { name: 'Settings' }).click();
  await heading(page, 'General');
  await page.getByRole('link', { name: 'Code' }).click();
  await shows(editor(page), 'First');

  await page.route('**/changes', (route) => route.abort(), { times: 1 });
  await editor(page).press('Control+s');
  await shows(page, 'Setherion did not answer');
  await project.write({ 'other.txt': 'A change to another file is no conflict.' });
  await button(page, 'Save').click();
  await shows(page, 'Saved as version 4');
  expect(await stored(project, 'notes.txt')).toBe(`\uFEFFFirst\r\n${lines}`);
});

test('conflicts keep both texts until the person chooses, and problems lead to their line', async () => {
  const project = await server.owner.project('Corner Bakery');
  const original = await stored(project, 'src/App.tsx');
  const page = await open(project, 'code');
  await typeAtTop(page, 'const mine = <;\n');
  await project.write({ 'src/App.tsx': `// Theirs\n${original}` });
  await button(page, 'Save').click();
  await button(page, 'See what changed').click();
  await shows(page, '// Theirs');
  await shows(editor(page), 'const mine');
  await expectAccessibleInBothLooks(page);
  expect(await stored(project, 'src/App.tsx')).toBe(`// Theirs\n${original}`);

  await button(page, 'Save mine anyway').click();
  await shows(page, 'Saved as version 3');
  expect(await stored(project, 'src/App.tsx')).toBe(`const mine = <;\n${original}`);
  await button(page, 'index.html').click();
  await page.getByRole('region', { name: 'Build problems' }).getByRole('button').first().click();
  await shows(page.locator('.cm-activeLine'), 'const mine');
  await expectAccessibleInBothLooks(page);

  await typeAtTop(page, '// Kept\n');
  await project.call('change_files', { changes: [{ path: 'src/App.tsx', delete: true }] });
  await shows(page, 'This file was deleted');
  await button(page, 'Save mine anyway').click();
  await shows(page, 'Saved as version 5');
  expect(await stored(project, 'src/App.tsx')).toBe(`// Kept\nconst mine = <;\n${original}`);
});

test('files are made, renamed with their unsaved text, deleted and uploaded', async () => {
  const project = await server.owner.project();
  const page = await open(project, 'code');
  await button(page, 'New file').click();
  await submit(page, { Path: './src\\App.tsx' });
  await shows(page, 'src/App.tsx exists already');
  await submit(page, { Path: 'docs/a.txt' });
  await heading(page, 'docs/a.txt');
  await typeAtTop(page, 'Hello');
  await button(page, 'Rename file').click();
  await submit(page, { Path: 'docs/b.txt' });
  await heading(page, 'docs/b.txt');
  await button(page, 'Save').click();
  await shows(page, 'Saved as version 4');
  expect(await stored(project, 'docs/b.txt')).toBe('Hello');
  await button(page, 'Delete file').click();
  await confirm(page, 'Delete');
  await heading(page, 'src/App.tsx');

  const logo = png();
  await button(page, 'Upload files').click();
  await page
    .getByRole('dialog')
    .getByLabel('Files', { exact: true })
    .setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer: logo });
  await confirm(page, 'Upload');
  await page.waitForFunction(() => document.querySelector('img[alt="public/logo.png"]')?.naturalWidth === 4);
  const { files } = await project.call('list_files');
  expect(files.map(({ path }) => path).filter((path) => /^docs|logo/.test(path))).toEqual(['public/logo.png']);
  const { downloadUrl } = await project.call('read_file', { path: 'public/logo.png' });
  expect(await (await page.request.get(downloadUrl)).body()).toEqual(logo);
});

test('history shows what each version changed and how it looked, and restores one', async () => {
  const project = await server.owner.project('Corner Bakery');
  await project.call('change_files', {
    message: markup,
    changes: [
      { path: 'src/App.tsx', content: appSaying('Fresh bread') },
      { path: 'src/crème brûlée.txt', content: '-- a/x\n' },
      { path: 'public/a and b.png', content: png().toString('base64'), encoding: 'base64' },
    ],
  });
  await project.call('publish_project');
  await project.write({ 'src/App.tsx': 'export default <' });
  const page = await open(project, 'history');
  await page.getByRole('button', { name: markup }).click();
  await shows(page, 'Fresh bread');
  await expect
    .poll(() => page.locator('summary > span:first-of-type').allTextContents(), { timeout: 15_000 })
    .toEqual(['public/a and b.png', 'src/App.tsx', 'src/crème brûlée.txt']);
  await expectAccessibleInBothLooks(page);

  await page.getByRole('tab', { name: 'App' }).click();
  await shows(page.getByRole('tabpanel').frameLocator('iframe'), 'Fresh bread');
  await button(page, 'Restore').click();
  await confirm(page, 'Restore');
  await heading(page, 'Version 4');
  expect(await stored(project, 'src/App.tsx')).toBe(appSaying('Fresh bread'));
});

test('a link opens history at its version, however far back that is', async () => {
  const project = await server.owner.project('Diary');
  for (let day = 1; day <= 52; day++) await project.write({ 'notes.md': `Day ${day}` });
  const page = await open(project, 'history?version=2');
  await heading(page, 'Version 2');
  await shows(page.getByRole('tabpanel'), 'Day 1');
  await page.getByRole('link', { name: /^Version 40 / }).click();
  await heading(page, 'Version 40');
  await page.goto(`${project.studioUrl}/history?version=99`);
  await heading(page, 'Version 53');
});

test('a workspace whose code does not arrive says so', async () => {
  const page = await open(await server.owner.project('Diary'), 'code');
  await page.route('**/Workspace-*.js', (route) => route.abort());
  await page.reload();
  await shows(page.getByRole('alert'), 'The workspace did not load');
});
