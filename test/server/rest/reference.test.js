import { exec } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { referenceMarkdown } from '../../../src/rest/reference/markdown.ts';
import { outlineOf } from '../../../src/rest/reference/outline.ts';
import { referencePage } from '../../../src/rest/reference/page.ts';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { signInOwner, tokenOf } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { dot } from '../backend/people.js';
import { markup, useBrowser } from '../studio/studio.js';
import { entriesOf, site, zipOf } from '../transfer/support.js';

const server = useSetherion();
const newPage = useBrowser(server);
const readDocument = async () => (await server.visit('/api/v1/openapi.json')).json;
const readEntries = async () => outlineOf(await readDocument()).sections.flatMap(({ entries }) => entries);

test('docs/api-reference.md is up to date', () => {
  const written = readFileSync(new URL('../../../docs/api-reference.md', import.meta.url), 'utf8');
  expect(written.replaceAll('\r\n', '\n'), 'run "npm run reference"').toBe(referenceMarkdown());
});

test('the page shows every operation to anyone, loads nothing else, passes axe and fits the screen', async () => {
  const page = await newPage();
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto('/api/v1/docs');
  expect(requested).toEqual([`${server.url}/api/v1/docs`]);

  const names = Object.values((await readDocument()).paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  const shown = await page.locator('article:has(pre)').evaluateAll((articles) => articles.map(({ id }) => id));
  expect(shown.toSorted()).toEqual(names.toSorted());

  await page.getByRole('navigation').getByRole('link', { name: "Change an app's settings" }).press('Enter');
  const opened = page.locator(':target');
  await opened.locator('summary').press('Enter');
  expect(await opened.innerText()).toMatch(/\/projects\/\{project_id\}.*curl -X PATCH.*domain\.records\[\]\.value/s);

  await opened.locator('pre').click();
  const { curl } = (await readEntries()).find(({ name }) => name === 'update_project');
  expect((await page.evaluate(() => String(getSelection()))).trim()).toBe(curl);

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);

  // The operations are all made alike, and axe takes long over so many.
  await page.locator('article:not(#update_project, #delete_project, #import_project)').evaluateAll((articles) => {
    for (const article of articles) article.replaceChildren();
  });
  await expectAccessibleInBothLooks(page);
});

test('markup in the document stays text', async () => {
  const document = await readDocument();
  Object.assign(document.paths['/projects'].get, { summary: markup, description: markup });
  expect(referencePage(document)).toContain('&lt;b&gt;Bold');
  expect(referencePage(document)).not.toContain('<img');
});

test('the curl examples run as they are', async () => {
  const project = await server.owner.project();
  const notes = { fields: { title: { type: 'text' } } };
  await project.write({ 'backend.json': JSON.stringify({ collections: { notes } }) });
  await project.call('publish_project');
  const cwd = server.installation.dataDir;
  writeFileSync(join(cwd, 'app.zip'), zipOf(entriesOf(site)));
  writeFileSync(join(cwd, 'notes.csv'), 'title\nTea\n');
  writeFileSync(join(cwd, 'logo.png'), dot.buffer);
  const UPLOAD_TOKEN = tokenOf((await project.call('get_upload_link', { path: 'public/logo.png' })).uploadUrl);
  const SESSION = (await signInOwner(server)).cookie.replace(/^.*?=/, '');
  const env = {
    PATH: process.env.PATH,
    SETHERION_API_KEY: server.owner.key,
    PROJECT_ID: project.id,
    SESSION,
    UPLOAD_TOKEN,
  };

  const entries = await readEntries();
  // One of each form: a query, a body, a file, a session, a link's token, and bodies that are written out.
  for (const name of [
    'read_file',
    'create_project',
    'update_project',
    'verify_domain',
    'change_files',
    'get_upload_link',
    'upload_picture',
    'change_records',
    'import_csv',
    'update_app_user',
    'import_project',
    'create_key',
    'restore_version',
    'delete_project',
  ]) {
    const { stdout } = await promisify(exec)(entries.find((entry) => entry.name === name).curl, { cwd, env });
    expect(JSON.parse(stdout), `${name}: ${stdout}`).toMatchObject({ ok: true });
  }
});
