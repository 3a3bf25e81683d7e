import type { Page } from 'playwright-core';
import { findBrowser } from '../src/check/find-browser.ts';
import { gateHost } from '../src/check/gate.ts';
import { launch, whyNotStarted } from '../src/check/launch.ts';
import { Refusal } from '../src/core/refusal.ts';

export interface Judge {
  /** Opens the app as a new visitor. Rejects if the work does, or if the page throws meanwhile. */
  withPage<T>(url: string, work: (page: Page) => Promise<T>): Promise<T>;
}

const patienceMs = 5000;

/** A browser for code that a model wrote: it reaches the apps on `port`, and no other address. */
export async function openJudge({ port, browser: setting }: { port: number; browser?: string }) {
  // `off` is about the server's check: there is no judging without a browser.
  const found = findBrowser(setting?.toLowerCase() === 'off' ? undefined : setting);
  if ('notRun' in found) throw new Refusal('unavailable', found.notRun);
  const browser = await launch(found.path).catch((error) => {
    throw new Refusal('unavailable', whyNotStarted(found.path, error));
  });
  // The server forwards nothing, so as the proxy it is where every request ends.
  const proxy = { server: `http://${gateHost}:${port}`, bypass: '<-loopback>' };

  const withPage: Judge['withPage'] = async (url, work) => {
    const page = await browser.newPage({ proxy });
    let thrown: Error | undefined;
    page.on('pageerror', ({ message }) => {
      thrown ??= new Error(`The page threw: ${message}`);
    });
    // Some calls have no time limit of their own, and would wait for ever on a page that loops.
    const cutOff = setTimeout(() => page.close({ reason: 'The page stopped answering.' }), 60_000);
    try {
      await page.goto(url);
      await page.locator('#root > *').first().waitFor({ state: 'attached' });
      page.setDefaultTimeout(patienceMs);
      const result = await work(page);
      if (thrown) throw thrown;
      return result;
    } catch (error) {
      throw thrown ?? error;
    } finally {
      clearTimeout(cutOff);
      await page.close();
    }
  };

  return { withPage, close: () => browser.close() };
}
