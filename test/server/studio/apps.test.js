import { expect, test } from 'vitest';
import { nameFrom } from '../../../studio/src/pages/apps/name-from.ts';
import { headingEdit } from '../../support/edits.js';
import { signInOwner, signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { entriesOf, site, zipOf } from '../transfer/support.js';
import { button, heading, markup, signIn, submit, useBrowser } from './studio.js';

const server = useSetherion({ model: true, env: { SETHERION_SIGNUP: 'open' } });
const newPage = useBrowser(server);

async function newcomer() {
  const person = await signUpPerson(server);
  const page = await newPage();
  await signIn(page, person);
  return { person, page, account: await server.newAccount(person.email) };
}

const card = (page, name) => page.getByRole('link', { name, exact: true });
const shownNames = (page) => page.getByRole('listitem').getByRole('link').allTextContents();

test('an app from an assistant shows up by itself, and is renamed, copied, found, trashed and restored', async () => {
  const { page, account } = await newcomer();
  await page.getByText('No apps yet').waitFor();
  await account.project(markup);
  async function choose(name, action) {
    await button(page, `Actions for ${name}`).press('Enter');
    await page.getByRole('menuitem', { name: action }).press('Enter');
  }

  await choose(markup, 'Rename');
  await submit(page, { Name: ' ' });
  expect(await page.getByRole('alert').textContent()).toContain('is empty');
  await submit(page, { Name: 'Café' });
  await expect
    .poll(() => page.evaluate(() => document.activeElement.ariaLabel), { timeout: 10_000 })
    .toBe('Actions for Café');
  await choose('Café', 'Make a copy');
  await submit(page, { Name: 'Bakery' });
  await card(page, 'Bakery').waitFor();

  await page.getByLabel('Search apps').pressSequentially('CAFE');
  await card(page, 'Bakery').waitFor({ state: 'detached' });
  expect(await shownNames(page)).toEqual(['Café']);
  await choose('Café', 'Move to trash');
  await button(page, 'Move to trash').click();
  await page.getByText('No app has that name').waitFor();

  expect((await card(page, 'Trash').locator('svg').boundingBox()).width).toBe(16);
  await card(page, 'Trash').click();
  await button(page, 'Restore').click();
  await page.getByText('The trash is empty').waitFor();
  expect((await account.call('list_projects')).projects.map(({ name }) => name).sort()).toEqual(['Bakery', 'Café']);
}, 60_000);

test('a long list is paged, and a page that has gone leads to the first', async () => {
  const { page, account } = await newcomer();
  const { id } = await account.project('First');
  const row = await server.db().selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirst();
  const twins = Array.from({ length: 50 }, (_, n) => {
    const label = crypto.randomUUID();
    return { ...row, id: label, slug: label, previewLabel: label, name: `Twin ${n}`, updatedAt: row.updatedAt + n + 1 };
  });
  await server.db().insertInto('projects').values(twins).execute();
  await page.reload();
  await card(page, 'Older').click();
  await page.getByText('51–51 of 51').waitFor();
  expect(await shownNames(page)).toEqual(['First']);
  await account.call('delete_project', { project_id: id });
  await card(page, 'Twin 49').waitFor();
});

test('a dropped zip becomes an app, and another file is refused', async () => {
  const { page, account } = await newcomer();
  const drop = (name, bytes) =>
    page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, [...bytes]],
    );
  for (const name of ['notes.txt', 'cut short.zip']) {
    await drop(name, [1, 2, 3]);
    expect(await page.getByRole('dialog').getByRole('alert').textContent()).toContain('zip');
    await page.keyboard.press('Escape');
  }
  await drop('Old site.ZIP', zipOf(entriesOf(site)));
  await page.waitForURL('**/projects/*');
  expect((await account.call('list_projects')).projects).toMatchObject([{ name: 'Old site' }]);
});

test('a refused sentence stays in the box, and sending it again makes no second app', async () => {
  const { page, person, account } = await newcomer();
  const owner = await signInOwner(server);
  const allow = (tokens) => owner.rest('PATCH', `/people/${person.id}/budget`, { daily_tokens: tokens });
  await allow(0);
  await submit(page, { 'Describe your app': 'Make me a bird diary with a map' });
  expect(await page.getByRole('alert').textContent()).toContain('budget');
  await allow(1_000_000);
  server.model.script(...headingEdit('Birds'));
  await button(page, 'Build it').click();
  await heading(page, 'Bird diary');
  const { projects } = await account.call('list_projects');
  expect(projects).toHaveLength(1);
  expect(await account.call('edit_status', { project_id: projects[0].id, wait: 20 })).toMatchObject({ version: 2 });
});

test('a model from the environment is shown and tested, but has no form', async () => {
  const page = await newPage();
  await signIn(page, await signInOwner(server));
  await card(page, 'Model').click();
  server.model.script({ status: 404, message: markup });
  await button(page, 'Test').click();
  expect(await page.getByRole('alert').textContent()).toContain(markup);
  expect(await page.getByRole('textbox').count()).toBe(0);
  expect(await page.content()).not.toContain(server.model.env.SETHERION_MODEL_KEY);
});

test.for([
  ['Please build a to-do list, in green.', 'To-do list'],
  ['I need an app.js cheat sheet', 'App.js cheat sheet'],
  ['épicerie en ligne', 'Épicerie en ligne'],
  ['🎲'.repeat(200), '🎲'.repeat(40)],
  ['?', 'New app'],
])('the first name of an app comes from its sentence (%#)', ([sentence, name]) => {
  expect(nameFrom(sentence)).toBe(name);
});
