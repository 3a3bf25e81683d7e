import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from 'vitest';
import { signInOwner } from '../../support/person.js';
import { button, useBrowser } from './studio.js';

/** Gives a way to open a project's tab as the owner. */
export function useTabs(server) {
  const newPage = useBrowser(server);
  return async (project, tab) => {
    const { cookie } = await signInOwner(server);
    const page = await newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(30_000);
    const [, name, value] = cookie.match(/(.*?)=(.*)/);
    await page.context().addCookies([{ name, value, url: server.url }]);
    await page.goto(`${project.studioUrl}/${tab}`);
    return page;
  };
}

export const shows = (scope, text) => scope.getByText(text).first().waitFor();

/** Presses a dialog's button, and waits for the dialog to go. */
export async function confirm(page, name) {
  await button(page.getByRole('dialog'), name).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFile(await file.path());
}

/** Narrow and dark, then wide and light: axe finds nothing serious, and the page fits. */
export async function inspect(page) {
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 1440],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await page.locator(colorScheme === 'dark' ? 'html.dark' : 'html:not(.dark)').waitFor();
    await page.evaluate(() =>
      Promise.allSettled(
        document
          .getAnimations()
          .filter((one) => one instanceof CSSTransition)
          .map(({ finished }) => finished),
      ),
    );
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}
