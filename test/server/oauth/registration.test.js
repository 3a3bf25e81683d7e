import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  assistantWith,
  backdate,
  callback,
  newAssistant,
  postForm,
  register,
  statusWith,
} from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
let person;
beforeAll(async () => {
  person = await signUpPerson(server);
});

describe('discovery', () => {
  test.each(['', '/api/mcp'])('both documents are served with the suffix "%s", to any origin', async (suffix) => {
    const read = (name) => server.visit(`/.well-known/oauth-${name}${suffix}`, { headers: { origin: callback } });
    const resource = await read('protected-resource');
    expect(resource.json).toMatchObject({ resource: `${server.url}/api/mcp`, authorization_servers: [server.url] });
    expect(resource.headers['access-control-allow-origin']).toBe('*');
    expect((await read('authorization-server')).json).toMatchObject({
      issuer: server.url,
      code_challenge_methods_supported: ['S256'],
    });
  });

  test('every advertised endpoint answers, and the rest of Better Auth does not', async () => {
    const { json } = await server.visit('/.well-known/oauth-authorization-server');
    const statuses = {};
    for (const [name, address] of Object.entries(json).filter(([name]) => /_(endpoint|uri)$/.test(name))) {
      statuses[name] = (await server.visit(address, { method: /^auth/.test(name) ? 'GET' : 'POST' })).status;
    }
    expect(statuses).toEqual({
      authorization_endpoint: 302,
      token_endpoint: 400,
      registration_endpoint: 400,
      revocation_endpoint: 400,
    });
    for (const path of ['/api/auth/oauth2/token', '/api/auth/sign-up/email', '/oauth/introspect']) {
      expect((await postForm(server, path, {})).status).toBe(404);
    }
  });

  test('a page on another origin may call the token endpoint, but not consent', async () => {
    const headers = { origin: 'https://page.example', 'access-control-request-method': 'POST' };
    const allowed = async (path) =>
      (await server.visit(path, { method: 'OPTIONS', headers })).headers['access-control-allow-origin'];
    expect([await allowed('/oauth/token'), await allowed('/api/consent')]).toEqual(['*', undefined]);
    expect((await postForm(server, '/oauth/token', {}, headers)).headers['access-control-allow-origin']).toBe('*');
  });
});

test('one client may return to its own scheme, an https address and loopback', async () => {
  const redirect_uris = ['cursor://anysphere.cursor-mcp/oauth/callback', callback, 'http://localhost:8787/callback'];
  const assistant = await newAssistant(server, { redirect_uris, application_type: 'web' });
  for (const redirect_uri of redirect_uris) {
    const { returned, form } = await assistant.approve(person, { redirect_uri });
    expect(returned.href.split('?')[0]).toBe(redirect_uri);
    expect((await assistant.token(form)).status).toBe(200);
  }
});

test.each([
  'javascript:alert(1)',
  'JavaScript://host/%0Aalert(1)',
  'data:text/html,hello',
  'file:///tmp/callback',
  'http://assistant.example/callback',
  'https://assistant.example/\u0000',
])('the redirect address %j is refused', async (address) => {
  const { status, json } = await register(server, { redirect_uris: [callback, address] });
  expect([status, json.error]).toEqual([400, 'invalid_redirect_uri']);
});

test.each(['localhost', '127.0.0.1', '[::1]'])('%s may come back on any port', async (host) => {
  const assistant = await newAssistant(server, { redirect_uris: [`http://${host}/callback`] });
  const tokens = await assistant.connect(person, { redirect_uri: `http://${host}:53124/callback` });
  expect(await statusWith(server, tokens)).toBe(200);
});

test.each(['jwt-bearer', 'device_code'])('the grant type %s is dropped', async (type) => {
  const known = ['authorization_code', 'refresh_token'];
  const { json } = await register(server, {
    grant_types: [...known, `urn:ietf:params:oauth:grant-type:${type}`],
    scope: 'openid email profile',
  });
  expect(json.grant_types).toEqual(known);
});

test.each(['client_secret_basic', 'client_secret_post'])('a client with %s needs its secret', async (method) => {
  const { client_id, client_secret } = (await register(server, { token_endpoint_auth_method: method })).json;
  const assistant = assistantWith(server, client_id);
  const send = (path, form, secret) =>
    method === 'client_secret_post'
      ? postForm(server, path, { ...form, client_id, client_secret: secret })
      : postForm(server, path, form, { authorization: `Basic ${btoa(`${client_id}:${secret}`)}` });
  const { form } = await assistant.approve(person);
  expect((await send('/oauth/token', form, 'wrong')).json.error).toBe('invalid_client');
  const tokens = (await send('/oauth/token', form, client_secret)).json;
  const token = tokens.refresh_token;
  expect((await send('/oauth/revoke', { token }, 'wrong')).json.error).toBe('invalid_client');
  await assistant.revoke(token);
  await postForm(server, '/oauth/revoke', { client_id, token }, { authorization: 'Basic !' });
  expect(await statusWith(server, tokens)).toBe(200);
  expect((await send('/oauth/revoke', { token }, client_secret)).status).toBe(200);
  expect(await statusWith(server, tokens)).toBe(401);
});

test('a name is kept as text, cut to length, without characters that reorder it', async () => {
  const assistant = await newAssistant(server, { client_name: `<b>Café</b>\u202e\u0000${'x'.repeat(200)}` });
  const { json } = await person.send('GET', (await assistant.ask()).consent);
  expect(json.client).toEqual({ name: `<b>Café</b>  ${'x'.repeat(87)}`, documentHost: null });
});

test('odd input is answered, never with an error of our own', async () => {
  const { client_id } = await newAssistant(server);
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\u0000', '', 'x:', 'constructor'));
  const fields = ['client_name', 'redirect_uris', 'grant_types', 'token_endpoint_auth_method'];
  const parameters = ['client_id', 'redirect_uri', 'state', 'resource', 'scope', 'code_challenge', 'response_type'];
  const odd = [fc.constantFrom(...fields), fc.jsonValue(), fc.constantFrom(...parameters), text];
  await fc.assert(
    fc.asyncProperty(...odd, async (field, value, parameter, word) => {
      expect((await register(server, { [field]: value })).status).toBeLessThan(500);
      const { consent } = await assistantWith(server, client_id).ask({ [parameter]: word });
      expect((await person.send('POST', consent, { accept: true })).status).toBeLessThan(500);
      expect((await postForm(server, '/oauth/revoke', { token: word, client_id: word })).status).toBeLessThan(500);
    }),
    { seed: 3, numRuns: 60 },
  );
});

test.each(['register', 'token', 'revoke'])('%s refuses a body over 16 KB', async (endpoint) => {
  const { status, json } = await postForm(server, `/oauth/${endpoint}`, { filler: 'x'.repeat(17_000) });
  expect([status, json.error_description]).toEqual([413, expect.stringContaining('16 KB')]);
});

test('after a week a registration is gone, unless someone once allowed it', async () => {
  const [unused, used] = [await newAssistant(server), await newAssistant(server)];
  await used.revoke((await used.connect(person)).access_token);
  await backdate(server, 'oauthClient', 'createdAt', 8 * 24 * 3600);
  const recent = await newAssistant(server);
  await server.restart();
  const status = async (assistant) => (await person.send('GET', (await assistant.ask()).consent)).status;
  expect([await status(unused), await status(used), await status(recent)]).toEqual([400, 200, 200]);
});

describe.each([
  ['1200', 429],
  ['0', 201],
])('with a rate limit of %s', (limit, status) => {
  const limited = useSetherion({ env: { SETHERION_RATE_LIMIT: limit } });

  test(`the 301st registration in a minute gets ${status}`, async () => {
    for (let sent = 0; sent < 300; sent++) expect((await postForm(limited, '/oauth/register', {})).status).toBe(400);
    expect((await register(limited)).status).toBe(status);
  });
});

describe('where sign-in is off', () => {
  const plain = useSetherion({ env: { SETHERION_URL: 'http://builder.example' } });
  const paths = ['/.well-known/oauth-protected-resource', '/oauth/authorize', '/oauth/token', '/api/consent'];

  test.each(paths)('%s says why', async (path) => {
    const { status, text } = await plain.visit(path);
    expect([status, text]).toEqual([503, expect.stringContaining('Sign-in is off')]);
  });
});
