import { createHash } from 'node:crypto';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { validateClientIdUrl } from '@better-auth/cimd';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { assistantWith, callback, statusWith } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

// The real transport reaches public addresses only, so here every document comes from a server on loopback.
vi.mock('@better-auth/cimd/node', () => ({
  fetchClientMetadataResource: (address, init) =>
    fetch(`http://127.0.0.1:${documents.address().port}${new URL(address).pathname}`, { ...init, redirect: 'manual' }),
}));

const answers = new Map();
const requested = [];
const documents = createServer(({ url }, outgoing) => {
  requested.push(url);
  answers.get(url)(outgoing.setHeader('content-type', 'application/json'));
});

const server = useSetherion();
let person;
beforeAll(async () => {
  await once(documents.listen(0, '127.0.0.1'), 'listening');
  person = await signUpPerson(server);
});
afterAll(() => documents.close().closeAllConnections());

function publish(fields, send = (outgoing, text) => outgoing.end(text)) {
  const path = `/client-${answers.size}.json`;
  const client_id = `https://assistant.example${path}`;
  const text = JSON.stringify({ client_id, client_name: 'Hosted', redirect_uris: [callback], ...fields });
  answers.set(path, (outgoing) => send(outgoing, text));
  return assistantWith(server, client_id);
}

test.each([
  ['is minimal', {}],
  [
    'prefers private_key_jwt but also offers none',
    {
      token_endpoint_auth_method: 'private_key_jwt',
      token_endpoint_auth_methods_supported: ['private_key_jwt', 'none'],
      jwks_uri: 'https://assistant.example/keys.json',
    },
  ],
  [
    'lists grant types and scopes that we lack',
    {
      grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:jwt-bearer'],
      scope: 'openid email',
      client_uri: 'https://elsewhere.example',
    },
  ],
])('a client whose document %s connects, refreshes and revokes', async (_what, fields) => {
  const assistant = publish(fields);
  const { json } = await person.send('GET', (await assistant.ask()).consent);
  expect(json.client).toEqual({ name: 'Hosted', documentHost: 'assistant.example' });
  const tokens = (await assistant.refresh(await assistant.connect(person))).json;
  expect(await statusWith(server, tokens)).toBe(200);
  await assistant.revoke(tokens.refresh_token);
  expect(await statusWith(server, tokens)).toBe(401);
});

test("a document's loopback address may come back on any port", async () => {
  const assistant = publish({ redirect_uris: ['http://localhost/callback'] });
  const tokens = await assistant.connect(person, { redirect_uri: 'http://localhost:50123/callback' });
  expect(await statusWith(server, tokens)).toBe(200);
});

test.each([
  ['names another client', { client_id: 'https://assistant.example/other.json' }, undefined, /does not match/],
  ['returns to a script', { redirect_uris: ['javascript:alert(1)'] }, undefined, /redirect_uris/],
  ['is too large', { filler: 'x'.repeat(17_000) }, undefined, /over 16 KB/],
  ['is not JSON', {}, (outgoing) => outgoing.end('<html>'), /not JSON/],
  ['redirects', {}, (outgoing) => outgoing.writeHead(302, { location: '/moved.json' }).end(), /HTTP 302/],
  ['never finishes', {}, (outgoing) => outgoing.write('{'), /timed out/],
])('a document that %s is refused', async (_what, fields, send, cause) => {
  const assistant = publish(fields, send);
  const query = new URLSearchParams({ client_id: assistant.client_id, redirect_uri: callback, response_type: 'code' });
  const { status, json } = await person.send('GET', `/api/consent?${query}`);
  expect([status, json.error]).toEqual([400, expect.stringMatching(cause)]);
  expect(requested).not.toContain('/moved.json');
});

test('a document whose address is longer than an index entry in Postgres is refused', async () => {
  const path = `/${createHash('shake256', { outputLength: 3000 }).digest('base64url')}.json`;
  const client_id = `https://assistant.example${path}`;
  const text = JSON.stringify({ client_id, client_name: 'Hosted', redirect_uris: [callback] });
  answers.set(path, (outgoing) => outgoing.end(text));
  const query = new URLSearchParams({ client_id, redirect_uri: callback, response_type: 'code' });
  const { status, json } = await person.send('GET', `/api/consent?${query}`);
  expect([status, json.error]).toEqual([400, expect.stringMatching(/address of over 1000 characters/)]);
});

test('the address filter lets only public https addresses through', () => {
  const hosts = ['localhost', 'app.localhost', '127.0.0.1', '2130706433', '0.0.0.0', '10.0.0.1', '172.16.0.1'];
  hosts.push('192.168.1.1', '169.254.0.1', '100.64.0.1', '[::1]', '[fd00::1]', '[fe80::1]', '[::ffff:10.0.0.1]');
  expect(hosts.filter((host) => validateClientIdUrl(`https://${host}/client.json`) === null)).toEqual([]);
  expect(validateClientIdUrl('http://assistant.example/client.json')).toMatch(/HTTPS/);
  expect(validateClientIdUrl('https://assistant.example/client.json')).toBeNull();
});

test('the real transport refuses a name that resolves to this machine', async () => {
  const transport = await vi.importActual('@better-auth/cimd/node');
  const lookup = vi.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }]);
  syncBuiltinESMExports();
  onTestFinished(() => {
    lookup.mockRestore();
    syncBuiltinESMExports();
  });
  const address = `https://localhost:${documents.address().port}/client.json`;
  await expect(transport.fetchClientMetadataResource(address)).rejects.toThrow(/public-routable/);
  expect(lookup).toHaveBeenCalledOnce();
});
