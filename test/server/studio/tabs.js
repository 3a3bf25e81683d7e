import { readFile } from 'node:fs/promises';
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
