import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../../src/core/package-root.ts';
import { commandLine } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { dot, press, sees, seesPicture, signUp, usePeople } from './people.js';

const server = useSetherion();
const open = usePeople();

/** Pushes a copy, since a pushed folder remembers its project. */
async function publish(example) {
  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const { run, cwd } = await commandLine({ env });
  cpSync(join(packageRoot, 'examples', example), join(cwd, example), {
    recursive: true,
    filter: (path) => !/[\\/]\.[^\\/]*$/.test(path),
  });
  const { code, stdout, stderr } = await run(['push', example, '--publish', '--json']);
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

const row = (page, text) => page.getByRole('listitem').filter({ hasText: text });

test('two people fill the shared list while a visitor watches', async () => {
  const { url } = await publish('shared-list');
  const [ana, ben, visitor] = [await open(url), await open(url), await open(url)];
  await sees(visitor, 'Lemonade');
  await signUp(ana, 'ana@example.com');
  await signUp(ben, 'ben@example.com');

  await ana.getByLabel('Something to bring').fill('<b>Olives</b>');
  await press(ana, 'Add');
  await sees(visitor, '<b>Olives</b>');
  await press(row(ben, 'Olives'), 'Bring it');
  await sees(row(ana, 'Olives'), 'ben is bringing it');
  expect(await ben.getByLabel('Remove').count()).toBe(0);

  await Promise.all([ana, ben].map((page) => row(page, 'Olives').getByRole('button', { name: 'Cheers' }).click()));
  await sees(row(visitor, 'Olives'), 'Cheers: 2');

  await ana.reload();
  await ana.getByLabel('Remove').click();
  await row(visitor, 'Olives').waitFor({ state: 'detached' });
  await sees(visitor, '3 on the list');
}, 120_000);

test('a customer orders at the café, an admin serves, and nobody else sees the order', async () => {
  const { url, projectId } = await publish('cafe');
  const [customer, staff, visitor] = [await open(url), await open(url), await open(url)];
  await signUp(staff, 'sam@example.com');
  await staff.getByRole('link', { name: 'Staff' }).click();
  await sees(staff, "not one of the café's admins");
  await server.owner.call('update_app_user', {
    project_id: projectId,
    stage: 'live',
    email: 'sam@example.com',
    role: 'admin',
  });
  await staff.reload();
  await sees(staff, 'All caught up');

  for (const dish of ['Flat white', 'Flat white', 'Cardamom bun']) await press(customer, `Add ${dish}`);
  await signUp(customer, 'ana@example.com');
  await customer.getByLabel('Name to call out').fill('Ana');
  await press(customer, 'Place order');
  await sees(staff.getByRole('article'), '€11.80');
  await sees(customer, 'Being made');
  await press(staff, 'Mark ready');
  await sees(customer.getByRole('article'), 'Ready');

  await press(row(staff, 'Lemon loaf'), 'Mark sold out');
  await sees(row(visitor, 'Lemon loaf'), 'Sold out');
  await row(staff, 'Filter').getByLabel('Photo').setInputFiles(dot);
  await seesPicture(visitor, 'Filter');
  await staff.getByLabel('Dish').fill('Mocha');
  await staff.getByLabel('Price in euros').fill('4.10');
  await press(staff, 'Add to the menu');
  await sees(row(visitor, 'Mocha'), '€4.10');
  expect(await visitor.getByText('For Ana').count()).toBe(0);

  await press(customer, 'Sign out');
  await signUp(customer, 'ben@example.com');
  expect(await customer.getByText('For Ana').count()).toBe(0);
}, 120_000);
