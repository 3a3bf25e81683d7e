import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { send } from '../../support/http.js';
import { newAssistant } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const suite = join(import.meta.dirname, '../../../node_modules/@modelcontextprotocol/conformance/dist/index.js');
const server = useSetherion();

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** The suite prints an address for a person to open. */
async function allow(address) {
  const { search } = new URL((await server.visit(address)).headers.location);
  const person = await signUpPerson(server);
  await send((await person.send('POST', `/api/consent${search}`, { accept: true })).json.redirectUrl);
}

// They run together, because the second uses the metadata that the first has read.
test("the conformance suite's two authorization scenarios pass", async () => {
  const { client_id } = await newAssistant(server, { redirect_uris: ['http://127.0.0.1/callback'] });
  const options = { url: server.url, 'client-id': client_id, port: await freePort() };
  const flags = Object.entries({ ...options, resource: `${server.url}/api/mcp` }).map(([k, v]) => `--${k}=${v}`);
  const child = spawn(process.execPath, [suite, 'authorization', ...flags]);
  onTestFinished(() => child.kill());
  let report = '';
  for await (const line of createInterface(child.stdout)) {
    report += `${line}\n`;
    if (line.startsWith(`${server.url}/oauth/authorize?`)) await allow(line);
  }
  expect(report).toMatch(/authorization-server-metadata-endpoint: [1-9]\d* passed, 0 failed/);
  expect(report).toMatch(/authorization-code-grant: [1-9]\d* passed, 0 failed/);
});
