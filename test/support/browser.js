import { chromium } from 'playwright-core';
import { findBrowser } from '../../src/check/find-browser.ts';
import { quietFlags } from '../../src/check/launch.ts';

/** The machine's own browser, headless and quiet on the network. The caller closes it. */
export function launchBrowser() {
  const { path, notRun } = findBrowser();
  if (notRun) throw new Error(notRun);
  return chromium.launch({ executablePath: path, args: quietFlags });
}
