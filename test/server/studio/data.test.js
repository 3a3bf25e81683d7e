import { expect, test, vi } from 'vitest';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { publishBackend } from '../../support/app-backend.js';
import { useSetherion } from '../../support/server.js';
import { button, markup, submit } from './studio.js';
import { confirm, download, shows, useTabs } from './tabs.js';

vi.setConfig({ testTimeout: 180_000 });
const server = useSetherion();
const open = useTabs(server);

const fields = {
  name: { type: 'text', required: true },
  price: { type: 'number', min: 0 },
  soldOut: { type: 'boolean', default: false },
  extra: { type: 'json' },
};
const backend = { collections: { menu: { fields } } };

test('records are added, edited, deleted, imported and exported', async () => {
  const { project } = await publishBackend(server.owner, backend, 'Corner Bakery');
  const records = async () => (await project.call('list_records', { collection: 'menu' })).records;
  const page = await open(project, 'data');
  const dialog = page.getByRole('dialog');
  await shows(page, 'No records yet');
  await button(page, 'Add record').click();
  await submit(dialog, { name: markup, extra: '{oops', price: '-1' });
  await shows(dialog, 'extra is not JSON');
  await submit(dialog, { extra: '{"a": 1}', price: '-1' });
  await shows(dialog.getByRole('alert'), /^(?!Nothing).*price/);
  await expectAccessibleInBothLooks(page);
  await submit(dialog, { price: '4.5' });
  await page.getByRole('cell', { name: markup }).waitFor();
  const [{ id }] = await records();

  await button(page, 'Edit record').click();
  await project.call('change_records', { collection: 'menu', changes: [{ id, update: { name: 'Rye\r\nloaf' } }] });
  await dialog.getByLabel('price').fill('');
  await confirm(page, 'Save');
  expect(await records()).toMatchObject([{ name: 'Rye\r\nloaf', price: null, soldOut: false, extra: { a: 1 } }]);
  await button(page, 'Delete record').click();
  await confirm(page, 'Delete');
  expect(await records()).toEqual([]);

  const rows = Array.from({ length: 101 }, (_, index) => `Café ${index};1,234\r\n`).join('');
  await button(page, 'Import CSV').click();
  await dialog
    .getByLabel('CSV file')
    .setInputFiles({ name: 'menu.csv', mimeType: 'text/csv', buffer: Buffer.from(`Name;Price\r\n${rows}`) });
  await button(dialog, 'Import').click();
  await shows(dialog, /could be .*: choose a decimal mark above\.$/);
  await dialog.getByLabel('Decimal mark').selectOption('comma');
  await confirm(page, 'Import');
  await shows(page, '101 added');
  await button(page, 'Next page').click();
  await shows(page, '101–101 of 101');
  await expectAccessibleInBothLooks(page);
  expect(String(await download(page, 'Export CSV'))).toContain('Café 100,1.234');

  await page.getByRole('tab', { name: 'Preview data' }).click();
  await shows(page, 'No records yet');
});

test('users are added, given a role and a link that sets a password', async () => {
  const { project, live } = await publishBackend(server.owner, backend, 'Corner Bakery');
  const page = await open(project, 'data');
  const dialog = page.getByRole('dialog');
  await button(page, 'Users 0').click();
  await button(page, 'Add user').click();
  await submit(dialog, { Email: 'ana@example.com' });
  await confirm(page, 'Done');
  await button(page, 'Make admin').click();
  await confirm(page, 'Make admin');
  await expectAccessibleInBothLooks(page);
  await button(page, 'Reset password').click();
  await button(dialog, 'Reset').click();
  const { user } = await live.usePasswordLink(await dialog.locator('code').textContent());
  expect(user).toMatchObject({ email: 'ana@example.com', role: 'admin' });
});
