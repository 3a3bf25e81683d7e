import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../support/browser.js';
import { backdate, statusWith } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
const callbacks = createServer((_incoming, outgoing) => outgoing.end('Connected'));
const name = '<img src=x> & Helper';
let browser;

beforeAll(async () => {
  await once(callbacks.listen(0, '127.0.0.1'), 'listening');
  browser = await launchBrowser();
});
afterAll(async () => {
  await browser?.close();
  callbacks.close().closeAllConnections();
});

/** What a client keeps between requests, which starts out empty. */
function memoryOf(kept) {
  const redirectUrl = `http://127.0.0.1:${callbacks.address().port}/callback`;
  const keep = (what) => (value) => {
    kept[what] = value;
  };
  return {
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
    state: () => 'xyz',
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('signInAt'),
    invalidateCredentials: () => keep('tokens')(undefined),
  };
}

test.each([
  ['version 1', Client1, Transport1, false],
  ['version 2', Client2, Transport2, true],
])('the official client, %s, needs nothing but the address', async (_version, Client, Transport, readOnly) => {
  const { email, password } = await signUpPerson(server);
  const kept = {};
  const newTransport = () => new Transport(new URL(`${server.url}/api/mcp`), { authProvider: memoryOf(kept) });
  const newClient = () => new Client({ name: 'test', version: '1' });
  const first = newTransport();
  await expect(newClient().connect(first)).rejects.toThrow(/unauthorized/i);

  const page = await browser.newPage();
  await page.goto(kept.signInAt.href);
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByLabel('Read only').setChecked(readOnly);
  expect(await page.locator('body').innerText()).toContain(name);
  const arrival = once(callbacks, 'request');
  await page.getByRole('button', { name: 'Allow' }).click();
  const [{ method, url }] = await arrival;
  const { code, ...rest } = Object.fromEntries(new URL(url, server.url).searchParams);
  expect({ method, ...rest }).toEqual({ method: 'GET', state: 'xyz', iss: server.url });
  await page.getByText('Connected', { exact: true }).waitFor();
  await first.finishAuth(code, rest.iss);

  const client = newClient();
  await client.connect(newTransport());
  const listProjects = () => client.callTool({ name: 'list_projects', arguments: {} });
  expect((await listProjects()).structuredContent.total).toBe(0);
  expect((await client.listTools()).tools.some((tool) => tool.name === 'edit_project')).toBe(!readOnly);

  const expired = kept.tokens;
  await backdate(server, 'oauthAccessToken', 'expiresAt', 1);
  expect((await listProjects()).isError).toBe(false);
  expect(kept.tokens.refresh_token).not.toBe(expired.refresh_token);

  await page.goto(`${server.url}/account`);
  await page.getByRole('button', { name: 'Disconnect' }).click();
  await page.locator('[role$=dialog], dialog').getByRole('button', { name: 'Disconnect' }).click();
  await expect.poll(() => statusWith(server, kept.tokens), { timeout: 10_000 }).toBe(401);
  await expect(listProjects()).rejects.toThrow(/unauthorized/i);
  await client.close();
  await page.close();
});
