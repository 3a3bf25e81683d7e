import jsQR from 'jsqr';
import { describe, expect, onTestFinished, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { headingEdit, pausedEdit } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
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
  await button(page, 'Publish').click();
  expect(await page.getByRole('link', { name: 'Open the app' }).getAttribute('href')).toBe(server.welcome.sampleUrl);

  await page.goto('/');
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
  // The owner has nobody to ask.
  expect(await page.getByText('Lost your password').textContent()).toContain('setherion password-link');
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
  // News of a change would have the list read again by itself.
  await page.route('**/api/v1/events', (route) => route.abort());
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

async function scan(picture) {
  const { pixels, size } = await picture.evaluate(async (image) => {
    await image.decode();
    const size = image.naturalWidth;
    const canvas = new OffscreenCanvas(size, size).getContext('2d');
    canvas.drawImage(image, 0, 0);
    return { size, pixels: canvas.getImageData(0, 0, size, size).data };
  });
  return jsQR(Uint8ClampedArray.from(pixels), size, size).data;
}

describe('on a new installation with no model, and the browser check on', () => {
  const fresh = useSetherion({ env: { SETHERION_BROWSER: '' } });
  const newDevice = useBrowser(fresh);

  test('a newcomer goes from the set-up link to an app on their phone', async () => {
    const model = await startModel();
    onTestFinished(model.close);
    const page = await newDevice();
    page.setDefaultTimeout(60_000);
    const link = (name) => page.getByRole('link', { name, exact: true });
    const [preview, dialog] = [page.frameLocator('iframe'), page.getByRole('dialog')];

    await page.goto(fresh.welcome.setupUrl);
    await submit(page, { Email: 'noor@example.com', Password: 'a newcomer’s password' });
    await link('Choose a model').click();
    await page.getByLabel('Another server').check();
    await submit(page, { Models: 'scripted', Address: model.url, Key: 'a-mistyped-key' });
    expect(await page.getByRole('alert').textContent()).toContain('Check the key');
    model.script({ calls: [{ name: 'report_ready', input: { word: 'ready' } }] });
    await submit(page, { Key: model.env.SETHERION_MODEL_KEY });
    await page.getByText('can call tools').waitFor();
    expect(await page.getByLabel('Key', { exact: true }).inputValue()).toBe('');
    await link('Build an app').click();

    const sentence = 'Make a reading list for our book club';
    const pause = pausedEdit(model, 'Our books');
    await submit(page, { 'Describe your app': sentence });
    await heading(page, 'Reading list');
    await page.getByRole('log').getByText('Changed src/App.tsx').waitFor();
    expect((await pause.reached).text).toContain(sentence);
    pause.release();
    await heading(preview, 'Our books');
    await page.getByRole('log').getByText('The heading now says Our books.').waitFor();

    model.script(...headingEdit('A worse title'));
    await page.getByLabel('Instruction', { exact: true }).fill('Try another title');
    await button(page, 'Send').click();
    await heading(preview, 'A worse title');

    await link('History').click();
    await page.getByRole('button', { name: sentence }).click();
    await button(page, 'Restore').click();
    await button(dialog, 'Restore').click();
    await heading(page, 'Version 4');
    await link('Preview').click();
    await heading(preview, 'Our books');

    await button(page, 'Publish').click();
    await button(dialog, 'Publish version 4').click();
    await heading(dialog, 'Your app is live');
    await dialog.getByRole('tab', { name: 'Phone' }).click();
    expect(await dialog.getByRole('tabpanel').getByRole('list').textContent()).toMatch(/iPhone.*Android/s);

    const phone = await newDevice({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });
    await phone.goto(await scan(dialog.getByRole('img', { name: /^QR code/ })));
    await heading(phone, 'Our books');
    const manifest = await phone.locator('link[rel=manifest]').evaluate(async ({ href }) => (await fetch(href)).json());
    expect(manifest).toMatchObject({ name: 'Reading list', display: 'standalone' });
    await phone.waitForFunction(() => navigator.serviceWorker.controller);
    await phone.context().setOffline(true);
    await phone.reload();
    await heading(phone, 'Our books');

    await page.keyboard.press('Escape');
    await link('All apps').click();
    const card = page.getByRole('listitem').filter({ hasText: 'Reading list' });
    await card.getByText('Live').waitFor();
    expect(
      await card.locator('img').evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBeGreaterThan(0);
  }, 240_000);
});
