import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { accountAt } from '../../support/account.js';
import { useSetherion } from '../../support/server.js';
import { faultOf, rpc, toolCall } from './messages.js';

const url = 'https://www.builder.example';
const allowedOrigin = 'https://client.example';
const server = useSetherion({ env: { SETHERION_URL: url, SETHERION_ALLOWED_ORIGINS: allowedOrigin } });

const ping = rpc('ping');
const bare = (method, headers, body) => server.visit('/api/mcp', { method, headers, body });
const versioned = (version) => ({ 'mcp-protocol-version': version });

describe('origins', () => {
  test('a program, which sends none, is let in', async () => {
    const { json, headers } = await server.owner.mcp(ping);
    expect(json).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
    expect(headers['access-control-allow-origin']).toBeUndefined();
  });

  test.each([url, allowedOrigin])('a page at %s is let in and may read the answer', async (origin) => {
    const { status, headers } = await server.owner.mcp(ping, { origin });
    expect(status).toBe(200);
    expect(headers).toMatchObject({ 'access-control-allow-origin': origin, vary: 'Origin' });
  });

  test.each([
    'https://other.example',
    'null',
    '',
    'https://builder.example',
    'https://welcome-to-setherion.builder.example',
    'http://www.builder.example',
    `${url}:8443`,
    `${url}.other.example`,
  ])('Origin "%s" gets 403', async (origin) => {
    const { status, headers, json } = await server.owner.mcp(ping, { origin });
    expect(status).toBe(403);
    expect(headers['access-control-allow-origin']).toBeUndefined();
    expect(json.error.message).toContain('SETHERION_ALLOWED_ORIGINS');
  });

  test('a preflight needs no credential, but an allowed origin', async () => {
    const asked = 'authorization, content-type, mcp-protocol-version';
    const preflight = (origin) =>
      bare('OPTIONS', { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': asked });
    const { status, headers } = await preflight(allowedOrigin);
    expect(status).toBe(204);
    expect(headers).toMatchObject({
      'access-control-allow-origin': allowedOrigin,
      'access-control-allow-methods': 'POST',
      'access-control-allow-headers': asked,
    });
    expect(headers['access-control-allow-credentials']).toBeUndefined();
    expect((await preflight('https://other.example')).status).toBe(403);
  });

  test('an allowed page can read where to sign in', async () => {
    const { status, headers } = await bare('POST', { origin: allowedOrigin });
    expect(status).toBe(401);
    expect(headers['access-control-expose-headers']).toBe('WWW-Authenticate');
  });
});

test.each(['GET', 'DELETE', 'PUT', 'PATCH', 'HEAD', 'OPTIONS'])('%s gets 405 with Allow: POST', async (method) => {
  const { status, headers } = await bare(method, { authorization: `Bearer ${server.owner.key}` });
  expect([status, headers.allow]).toEqual([405, 'POST']);
});

test('the address without www redirects, keeping the method, path and query', async () => {
  const { status, headers } = await server.visit('https://builder.example/api/mcp?a=1', { method: 'POST' });
  expect([status, headers.location]).toEqual([308, `${url}/api/mcp?a=1`]);
});

describe('credentials', () => {
  test.each([
    ['none', () => ({})],
    ['an empty one', () => ({ authorization: 'Bearer' })],
    ['a wrong key', (key) => ({ authorization: `Bearer ${key.slice(0, -1)}x` })],
    ['an unknown token', (key) => ({ authorization: `Bearer ${key.replace('sth_', 'sto_')}` })],
    ['another scheme', (key) => ({ authorization: `Basic ${key}` })],
    ['a cookie', (key) => ({ cookie: `session=${key}` })],
  ])('%s gets 401 and a pointer to the sign-in', async (_, headersFor) => {
    const { status, headers, json } = await bare('POST', headersFor(server.owner.key), JSON.stringify(ping));
    expect(status).toBe(401);
    expect(headers['www-authenticate']).toBe(
      `Bearer realm="Setherion", resource_metadata="${url}/.well-known/oauth-protected-resource/api/mcp"`,
    );
    const message = expect.stringMatching(/^Sign in to Setherion.*"Authorization: Bearer sth_\.\.\."/);
    expect(json).toEqual({ jsonrpc: '2.0', id: null, error: { code: -32001, message } });
  });

  test('the scheme may be in any case, with spare spaces', async () => {
    expect((await server.owner.mcp(ping, { authorization: `bearer  ${server.owner.key} ` })).status).toBe(200);
  });

  test('only the hash of a key is stored, the hash opens nothing, and a revoked key stops at once', async () => {
    const account = await server.newAccount();
    const hash = createHash('sha256').update(account.key).digest('hex');
    const stored = JSON.stringify(await server.db().selectFrom('apiKeys').selectAll().execute());
    expect(account.key).toMatch(/^sth_\w{40,}$/);
    expect(stored).toContain(hash);
    expect(stored).not.toContain(account.key.slice(8));
    for (const key of [hash, `sth_${hash}`]) expect((await accountAt(server, key).mcp(ping)).status).toBe(401);

    expect((await account.mcp(ping)).status).toBe(200);
    await server.db().deleteFrom('apiKeys').where('hash', '=', hash).execute();
    expect((await account.mcp(ping)).status).toBe(401);
  });
});

describe('messages', () => {
  test.each([
    ['nothing', ''],
    ['words', 'hello'],
    ['cut JSON', '{"jsonrpc":"2.0",'],
    ['Latin-1', Buffer.from(JSON.stringify(toolCall('create_project', { name: 'Café' })), 'latin1')],
  ])('%s is a parse error', async (_, body) => {
    expect(faultOf(await server.owner.mcp(body))).toEqual({ status: 400, id: null, code: -32700 });
  });

  test('a byte-order mark, CRLF and any content type make no difference', async () => {
    const body = `\uFEFF${JSON.stringify(ping, null, 2).replaceAll('\n', '\r\n')}`;
    const { json } = await server.owner.mcp(body, { 'content-type': 'application/x-www-form-urlencoded' });
    expect(json.result).toEqual({});
  });

  test.each(
    [
      [ping, rpc('ping', {}, 2)],
      [ping],
      [],
      null,
      7,
      {},
      { id: 1, method: 'ping' },
      { ...ping, jsonrpc: '1.0' },
      { ...ping, method: 5 },
      { ...ping, id: null },
      { ...ping, id: {} },
      { ...ping, params: 'text' },
      { jsonrpc: '2.0', id: 1 },
      { jsonrpc: '2.0', id: 1, result: {}, error: { code: 1, message: '' } },
    ].map((message) => JSON.stringify(message)),
  )('%s is an invalid request', async (body) => {
    expect(faultOf(await server.owner.mcp(body))).toMatchObject({ status: 400, code: -32600 });
  });

  test.each([
    { jsonrpc: '2.0', method: 'notifications/initialized' },
    { jsonrpc: '2.0', method: 'notifications/unheard-of', params: {} },
    { jsonrpc: '2.0', id: 4, result: {} },
    { jsonrpc: '2.0', id: 4, error: { code: -32601, message: 'No.' } },
  ])('%j gets 202 and no body', async (message) => {
    expect(await server.owner.mcp(message)).toMatchObject({ status: 202, text: '' });
  });

  test('a tool call without an id is not run', async () => {
    const account = await server.newAccount();
    expect((await account.mcp({ ...toolCall('create_project', { name: 'A' }), id: undefined })).status).toBe(202);
    expect((await account.call('list_projects')).total).toBe(0);
  });

  test.each([0, -3, '', '7', 'é"\n'])('the id %j comes back as it was sent', async (id) => {
    expect((await server.owner.mcp(rpc('ping', {}, id))).json.id).toBe(id);
  });

  test.each([
    ['declared', { 'content-length': String(limits.requestBytes + 1), connection: 'close' }, 1],
    ['chunked', { 'transfer-encoding': 'chunked' }, limits.requestBytes + 1],
  ])('a %s body over the limit gets 413, and the server carries on', async (_, headers, sentBytes) => {
    const response = await server.owner.mcp(Buffer.alloc(sentBytes, ' '), headers);
    expect(faultOf(response)).toEqual({ status: 413, id: null, code: -32600 });
    expect(response.json.error.message).toContain('40 MB');
    expect((await server.owner.mcp(ping)).status).toBe(200);
  });

  test.each([undefined, '*/*', 'text/html', 'text/event-stream', 'application/json, text/event-stream'])(
    'with Accept %s, a tool other than edit_project answers in JSON',
    async (accept) => {
      const { headers, json } = await server.owner.mcp(toolCall('list_projects'), accept && { accept });
      expect([headers['content-type'], json.result.isError]).toEqual(['application/json', false]);
    },
  );
});

describe('versions and methods', () => {
  test.each([
    ['2025-06-18', '2025-06-18'],
    ['2025-03-26', '2025-03-26'],
    ['2024-11-05', '2025-06-18'],
    ['2025-11-25', '2025-06-18'],
    [undefined, '2025-06-18'],
  ])('initialize with %s answers %s, tools only and no session', async (asked, protocolVersion) => {
    const { json, headers } = await server.owner.mcp(
      rpc('initialize', { protocolVersion: asked }),
      asked && versioned(asked),
    );
    expect(json.result).toEqual({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'setherion', title: 'Setherion', version: expect.stringMatching(/^\d+\.\d+\.\d+/) },
      instructions: expect.stringMatching(/^.{50,500}$/),
    });
    expect(headers['mcp-session-id']).toBeUndefined();
  });

  test.each(['2025-06-18', '2025-03-26'])('the header %s is served, whatever session is named', async (version) => {
    const headers = { ...versioned(version), 'mcp-session-id': 'old', 'last-event-id': '3' };
    expect((await server.owner.mcp(ping, headers)).json.result).toEqual({});
  });

  test.each([
    ['tools/list', '2024-11-05', -32600],
    ['ping', '2025-11-25', -32600],
    ['ping', 'latest', -32600],
    ['server/discover', '2026-07-28', -32601],
  ])('%s with the header %s gets 400 and its id', async (method, version, code) => {
    const response = await server.owner.mcp(rpc(method, {}, 'probe'), versioned(version));
    expect(faultOf(response)).toEqual({ status: 400, id: 'probe', code });
  });

  test.each(['resources/list', 'prompts/list', 'logging/setLevel', 'server/discover', 'constructor'])(
    'there is no method %s',
    async (method) => {
      expect(faultOf(await server.owner.mcp(rpc(method)))).toEqual({ status: 200, id: 1, code: -32601 });
    },
  );

  test.each(['make_coffee', 'list_trash', 'constructor', 5, undefined])('there is no tool %s', async (name) => {
    expect(faultOf(await server.owner.mcp(toolCall(name)))).toEqual({ status: 200, id: 1, code: -32602 });
  });
});

test('the checks run in order: mending one fault shows the next', async () => {
  const notification = { jsonrpc: '2.0', method: 'unheard-of' };
  const request = { method: 'PUT', body: '{', origin: 'null', authorization: 'Bearer x', ...versioned('1') };
  const steps = [
    [{}, 403, -32000],
    [{ origin: url }, 405, -32000],
    [{ method: 'POST' }, 401, -32001],
    [{ authorization: `Bearer ${server.owner.key}` }, 400, -32700],
    [{ body: JSON.stringify([rpc('server/discover')]) }, 400, -32600],
    [{ body: JSON.stringify(rpc('server/discover')) }, 400, -32601],
    [{ body: JSON.stringify(notification) }, 400, -32600],
    [versioned('2025-06-18'), 202],
    [{ body: JSON.stringify({ ...notification, id: 1 }) }, 200, -32601],
  ];
  for (const [mend, status, code] of steps) {
    const { method, body, ...headers } = Object.assign(request, mend);
    const response = await bare(method, headers, body);
    expect([response.status, response.text ? response.json.error.code : undefined]).toEqual([status, code]);
  }
});
