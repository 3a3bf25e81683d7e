import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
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

test.each(['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'])(
  'the conformance scenario %s passes',
  async (scenario) => {
    const options = ['--url', `${proxyUrl}/api/mcp`, '--scenario', scenario, '--spec-version', '2025-06-18', '--force'];
    const { stdout } = await promisify(execFile)(process.execPath, [suite, 'server', ...options]);
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  },
);
