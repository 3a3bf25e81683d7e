import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../support/browser.js';

const password = 'correct horse battery';

export const dot = {
  name: 'dot.png',
  mimeType: 'image/png',
  buffer: Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
    'base64',
  ),
};

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
export const sees = (within, text) => within.getByText(text).first().waitFor();
export const seesPicture = (page, name) =>
  page.waitForFunction((alt) => document.querySelector(`img[alt="${alt}"]`)?.naturalWidth > 0, name);

export async function signUp(page, email) {
  await press(page, 'New here? Sign up');
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await press(page, 'Create account');
  await sees(page, 'Sign out');
}

/** Gives `open(url)`: a page in a browser profile of its own, on which an uncaught error fails the test. */
export function usePeople() {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (url) => {
    const context = await browser.newContext();
    const errors = [];
    context.setDefaultTimeout(20_000);
    context.on('weberror', (thrown) => errors.push(thrown.error().message));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}
