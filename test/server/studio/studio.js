import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../support/browser.js';

export const markup = '<img src=x onerror=alert(1)><b>Bold</b>';

/** Gives a way to open a page with cookies of its own. A script error or a breach of the page's policy fails the test. */
export function useBrowser(server) {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (options) => {
    const context = await browser.newContext({ baseURL: server.url, ...options });
    context.setDefaultTimeout(15_000);
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (line) =>
        /Content Security Policy/.test(line.text()) && !/frame-ancestors/.test(line.text()) && faults.push(line.text()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return page;
  };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

/** Fills fields by their labels, and sends the form by keyboard. */
export async function submit(scope, fields) {
  let field;
  for (const [label, value] of Object.entries(fields)) {
    field = scope.getByLabel(label, { exact: true });
    await field.fill(value);
  }
  await field.press('Enter');
}

export async function signIn(page, { email, password }) {
  await page.goto('/sign-in');
  await submit(page, { Email: email, Password: password });
  await heading(page, 'Your apps');
}
