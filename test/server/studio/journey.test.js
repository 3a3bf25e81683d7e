import { expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, markup, submit, useBrowser } from './studio.js';

const server = useSetherion({ env: { SETHERION_SIGNUP: 'open' } });
const newPage = useBrowser(server);

/** Copies what the open dialog shows once, and closes it. */
async function takeSecret(page) {
  await page.getByRole('button', { name: /^Copy/ }).click();
  await page.getByText('Copied').waitFor();
  await button(page, 'Done').click();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('the owner goes from the set-up link through keys, an invitation and passwords', async () => {
  const owner = { Email: 'zoe@example.com', Password: 'a first long password' };
  const page = await newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
  await page.goto(server.welcome.setupUrl);
  await submit(page, owner);
  await page.getByRole('link', { name: 'Welcome to Setherion' }).click();
  await heading(page, 'Welcome to Setherion');
  expect(await page.locator('main a[target]').last().getAttribute('href')).toBe(server.welcome.sampleUrl);

  await page.getByRole('link', { name: 'Account' }).click();
  await button(page, 'New key').click();
  await page.getByLabel('Read only').check();
  await submit(page, { Name: markup, 'Expires after (days)': '30' });
  const key = accountAt(server, await takeSecret(page));
  expect(await page.content()).not.toContain(key.key);
  const row = (text) => page.getByRole('listitem').filter({ hasText: text });
  expect(await row(markup).textContent()).toMatch(/Read only.*Never used.*Expires/);
  expect((await key.rest('GET', '/projects')).status).toBe(200);
  expect((await key.rest('POST', '/projects', { name: 'No' })).status).toBe(403);

  await button(row(markup), 'Rename').click();
  await submit(page, { Name: 'Café laptop' });
  expect(await row('Café laptop').textContent()).toContain('Last used');
  await button(row('Café laptop'), 'Revoke').click();
  await button(page.getByRole('dialog'), 'Revoke').click();
  await page.getByText('Café laptop').first().waitFor({ state: 'detached' });
  expect((await key.rest('GET', '/projects')).status).toBe(401);

  await page.getByRole('link', { name: 'People' }).click();
  await button(page, 'Invite someone').click();
  await submit(page, { Email: ' Ada@Example.com ' });
  const invitation = await takeSecret(page);
  const guest = await newPage();
  await guest.goto(invitation);
  expect(await guest.getByLabel('Email').inputValue()).toBe('ada@example.com');
  await submit(guest, { Password: 'what ada first chose' });
  await guest.getByText('No apps yet').waitFor();
  expect(await guest.getByRole('navigation').getByRole('link').allTextContents()).toEqual([
    'Apps',
    'Connect',
    'Account',
  ]);
  await guest.goto(invitation);
  await heading(guest, 'This link did not work');

  await page.reload();
  await button(row('ada@example.com'), 'Reset password').click();
  await button(page, 'Make link').click();
  await guest.goto(await takeSecret(page));
  await submit(guest, { Password: 'what ada chose next' });
  await heading(guest, 'Your apps');

  await page.getByRole('link', { name: 'Account' }).click();
  await submit(page, { 'Current password': 'not the right one', 'New password': 'a second long password' });
  await page.getByRole('alert').waitFor();
  await submit(page, { 'Current password': owner.Password });
  await page.getByText('Your password is changed.').waitFor();

  await button(page, 'Sign out').click();
  await heading(page, 'Sign in');
  await page.goto('/people');
  await submit(page, owner);
  await page.getByRole('alert').waitFor();
  await submit(page, { Password: 'a second long password' });
  await heading(page, 'People');
}, 120_000);

test('sign-up and sign-in lead on to this origin only', async () => {
  const page = await newPage();
  const elsewhere = new URL(server.welcome.sampleUrl).host;
  const signInFor = (next) => page.goto(`/sign-in?${new URLSearchParams({ next })}`);
  await signInFor(`/.//${elsewhere}`);
  await button(page, 'Create an account').click();
  await submit(page, { Email: 'new@example.com', Password: 'a newcomer’s password' });
  await heading(page, 'Your apps');
  for (const next of [`http://${elsewhere}`, `//${elsewhere}`, `/\\${elsewhere}`, 'javascript:alert(1)']) {
    await signInFor(next);
    await heading(page, 'Your apps');
    expect(page.url()).toBe(`${server.url}/`);
  }
});

test('a failed request can be tried again, and an ended session leads to sign-in and back', async () => {
  const { email, password } = await signUpPerson(server);
  const page = await newPage();
  await page.route('**/api/v1/projects*', (route) => route.abort(), { times: 1 });
  await page.goto('/');
  await submit(page, { Email: email, Password: password });
  expect(await page.getByRole('alert').textContent()).toContain('did not answer');
  await button(page, 'Try again').click();
  await page.getByText('No apps yet').waitFor();

  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Account' }).click();
  await submit(page, { Email: email, Password: password });
  await heading(page, 'API keys');
});
