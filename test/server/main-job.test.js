import { afterAll, beforeAll, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { officialClients, runMainJob } from '../support/main-job.js';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

test.concurrent.for(Object.keys(officialClients))(
  '%s creates, edits with progress and publishes, and the app outlives kill -9',
  { timeout: 120_000 },
  (name, context) => runMainJob(context, { client: officialClients[name], browser }),
);
