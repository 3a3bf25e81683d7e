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

test.concurrent('a client pinned to 2026-07-28 does the same', { timeout: 120_000 }, (context) => {
  const options = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const client = { ...officialClients['@modelcontextprotocol/client'], options };
  return runMainJob(context, { client, browser, env: { SETHERION_MCP_REVISIONS: 'all' } });
});
