import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startSetherion } from '../../support/server.js';

const suite = join(import.meta.dirname, '../../../node_modules/@modelcontextprotocol/conformance/dist/index.js');

let server;
let proxyUrl;

// The suite cannot send a credential, so this adds one and changes nothing else.
const proxy = createServer((incoming, outgoing) => {
  const { method, url: path } = incoming;
  const headers = { ...incoming.headers, authorization: `Bearer ${server.owner.key}` };
  const forwarded = request({ host: '127.0.0.1', port: server.port, method, path, headers }, (response) => {
    response.pipe(outgoing.writeHead(response.statusCode, response.headers));
  });
  incoming.pipe(forwarded.on('error', (error) => outgoing.destroy(error)));
});

beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  proxyUrl = `http://127.0.0.1:${proxy.address().port}`;
  server = await startSetherion({ SETHERION_ALLOWED_ORIGINS: proxyUrl });
});

afterAll(async () => {
  proxy.close().closeAllConnections();
  await server?.close();
});

/** The suite's report. It exits with 1 when a check fails. */
async function run(scenario, version) {
  const options = ['--url', `${proxyUrl}/api/mcp`, '--scenario', scenario, '--spec-version', version, '--force'];
  const { stdout } = await promisify(execFile)(process.execPath, [suite, 'server', ...options]).catch((error) => error);
  return stdout;
}

const allPassed = /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/;
const handshakeScenarios = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'];

test.each(handshakeScenarios)('the conformance scenario %s passes', async (scenario) => {
  expect(await run(scenario, '2025-06-18')).toMatch(allPassed);
});

describe('with every revision served', () => {
  beforeAll(() => server.restart({ SETHERION_MCP_REVISIONS: 'all' }));

  test.each([
    ...handshakeScenarios.map((scenario) => [scenario, '2025-11-25']),
    ...['tools-list', 'dns-rebinding-protection', 'http-header-validation'].map((scenario) => [scenario, '2026-07-28']),
  ])('%s passes for %s', async (scenario, version) => {
    expect(await run(scenario, version)).toMatch(allPassed);
  });

  // These also ask for prompts, resources and the suite's own diagnostic tools, which no product need have.
  test.each([
    ['caching', 4, /^(prompts|resources)\//],
    ['server-stateless', 21, /^Not testable: server does not list the diagnostic tool/],
  ])('%s passes its %i checks that apply', async (scenario, passed, inapplicable) => {
    const report = await run(scenario, '2026-07-28');
    expect(report).toMatch(new RegExp(`Passed: ${passed}/\\d+, \\d+ failed, 0 warnings`));
    for (const [, cause] of report.matchAll(/^ +Error: (.*)/gm)) expect(cause).toMatch(inapplicable);
  });
});
