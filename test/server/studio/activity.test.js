import { expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, markup, signIn, useBrowser } from './studio.js';

const server = useSetherion();
const newPage = useBrowser(server);

test('the account page says which key changed what, with names as text, back to the oldest', async () => {
  const person = await signUpPerson(server);
  const { key, secret } = (await person.rest('POST', '/keys', { name: markup })).json;
  const app = await accountAt(server, secret).project('Bakery');
  for (let step = 0; step < 48; step++) await app.call('update_project', { knowledge: String(step) });
  await app.call('publish_project');
  await person.rest('DELETE', `/keys/${key.id}`);

  const page = await newPage();
  await signIn(page, person);
  await page.goto('/account');
  const entries = page.getByRole('region', { name: 'Activity' }).getByRole('listitem');
  expect(await entries.nth(1).textContent()).toContain(`Publish an app · Bakery, version 1By the key ${markup}`);
  await button(page, 'Older activity').click();
  expect(await entries.nth(51).textContent()).toContain('Make an API keyBy you, in the studio');
});
