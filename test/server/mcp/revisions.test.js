import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { officialClients } from '../../support/main-job.js';
import { useSetherion } from '../../support/server.js';
import { envelope, faultOf, headersFor, rpc } from './messages.js';

const versionKey = 'io.modelcontextprotocol/protocolVersion';
const capabilitiesKey = 'io.modelcontextprotocol/clientCapabilities';
const served = ['2026-07-28', '2025-11-25', '2025-06-18', '2025-03-26'];
const complete = {
  resultType: 'complete',
  _meta: { 'io.modelcontextprotocol/serverInfo': expect.objectContaining({ name: 'setherion' }) },
};
const base64 = (text) => `=?base64?${Buffer.from(text).toString('base64')}?=`;

/** The version that an official client's tool call is sent with, once it has connected. */
async function negotiated(server, name, options) {
  const { Client, Transport, callTool } = officialClients[name];
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const transport = new Transport(new URL('/api/mcp', server.url), {
    requestInit: { headers: { authorization: `Bearer ${server.owner.key}` } },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(await callTool(client, { name: 'list_projects', arguments: {} })).toMatchObject({ isError: false });
  return transport.protocolVersion;
}

const probing = { versionNegotiation: { mode: 'auto' } };

describe('by default', () => {
  const server = useSetherion();

  test('a client that probes with server/discover falls back', async () => {
    expect(await negotiated(server, '@modelcontextprotocol/client', probing)).toBe('2025-06-18');
  });

  test('a request of 2026-07-28 is refused', async () => {
    const message = rpc('tools/list', { _meta: envelope });
    expect(faultOf(await server.owner.mcp(message, headersFor(message)))).toEqual({ status: 400, id: 1, code: -32600 });
  });
});

describe('with SETHERION_MCP_REVISIONS=all', () => {
  const server = useSetherion({ env: { SETHERION_MCP_REVISIONS: 'all' } });

  /** A request of 2026-07-28. `meta` and `headers` change it, and `undefined` in them leaves a field out. */
  function ask(method, params, { meta, headers } = {}) {
    const message = rpc(method, { ...params, _meta: { ...envelope, ...meta } });
    return server.owner.mcp(message, JSON.parse(JSON.stringify({ ...headersFor(message), ...headers })));
  }

  test.each([
    ['@modelcontextprotocol/sdk', undefined, '2025-11-25'],
    ['@modelcontextprotocol/client', undefined, '2025-11-25'],
    ['@modelcontextprotocol/client', probing, '2026-07-28'],
  ])('%s with the options %j speaks %s', async (name, options, version) => {
    expect(await negotiated(server, name, options)).toBe(version);
  });

  test.each([
    ['2025-03-26', '2025-03-26'],
    ['2025-06-18', '2025-06-18'],
    ['2025-11-25', '2025-11-25'],
    ['2026-07-28', '2025-11-25'],
    ['1999-01-01', '2025-11-25'],
  ])('initialize with %s answers %s', async (protocolVersion, answered) => {
    const headers = { 'mcp-protocol-version': protocolVersion };
    const { json } = await server.owner.mcp(rpc('initialize', { protocolVersion }), headers);
    expect(json.result.protocolVersion).toBe(answered);
  });

  test.each(served.slice(1))('%s keeps ping, plain results and its statuses', async (version) => {
    const send = (method) => server.owner.mcp(rpc(method), { 'mcp-protocol-version': version });
    expect((await send('ping')).json.result).toEqual({});
    expect(Object.keys((await send('tools/list')).json.result)).toEqual(['tools']);
    expect(faultOf(await send('server/discover'))).toEqual({ status: 200, id: 1, code: -32601 });
  });

  test('server/discover describes the server', async () => {
    expect((await ask('server/discover')).json.result).toEqual({
      ...complete,
      supportedVersions: served,
      capabilities: { tools: {} },
      instructions: expect.stringContaining('create_project'),
      ttlMs: 300_000,
      cacheScope: 'public',
    });
  });

  test('the tools are the same, and no cache may share their list', async () => {
    const { tools } = (await server.owner.mcp(rpc('tools/list'))).json.result;
    expect((await ask('tools/list')).json.result).toEqual({
      ...complete,
      tools,
      ttlMs: 300_000,
      cacheScope: 'private',
    });
  });

  test.each([
    ['list_projects', false],
    ['get_project', true],
  ])('the result of %s is the same, and complete', async (name, isError) => {
    const plain = await server.owner.tool(name);
    expect((await ask('tools/call', { name })).json.result).toEqual({ ...plain, ...complete, isError });
  });

  test.each([
    ['no version header', { headers: { 'mcp-protocol-version': undefined } }, -32020],
    ['an older version header', { headers: { 'mcp-protocol-version': '2025-11-25' } }, -32020],
    ['an unknown version in the header only', { headers: { 'mcp-protocol-version': '2099-01-01' } }, -32020],
    ['another version in the body', { meta: { [versionKey]: '2025-11-25' } }, -32020],
    ['no Mcp-Method', { headers: { 'mcp-method': undefined } }, -32020],
    ['another Mcp-Method', { headers: { 'mcp-method': 'Tools/Call' } }, -32020],
    ['no Mcp-Name', { headers: { 'mcp-name': undefined } }, -32020],
    ['another Mcp-Name', { headers: { 'mcp-name': 'list_projects' } }, -32020],
    ['faulty Base64', { headers: { 'mcp-name': base64('create_project').replace('Y3', 'Y!3') } }, -32020],
    ['no version in the body', { meta: { [versionKey]: undefined } }, -32602],
    ['no capabilities', { meta: { [capabilitiesKey]: undefined } }, -32602],
    ['capabilities that are no object', { meta: { [capabilitiesKey]: [] } }, -32602],
  ])('a call with %s is refused, and does nothing', async (_, change, code) => {
    const before = await server.owner.call('list_projects');
    const response = await ask('tools/call', { name: 'create_project', arguments: { name: 'Refused' } }, change);
    expect(faultOf(response)).toEqual({ status: 400, id: 1, code });
    expect(await server.owner.call('list_projects')).toEqual(before);
  });

  test('any name in Base64 is compared decoded', async () => {
    const listed = await ask(
      'tools/call',
      { name: 'list_projects' },
      { headers: { 'mcp-name': base64('list_projects') } },
    );
    expect(listed.json.result.isError).toBe(false);
    const isUnknownTool = async (name) => {
      const response = await ask('tools/call', { name }, { headers: { 'mcp-name': base64(name) } });
      expect(faultOf(response)).toEqual({ status: 200, id: 1, code: -32602 });
    };
    await fc.assert(fc.asyncProperty(fc.string({ unit: 'grapheme' }), isUnknownTool), { seed: 1, numRuns: 40 });
  });

  test.each([['2099-01-01'], [undefined]])('an unknown version (%s in the body) gets those served', async (inBody) => {
    const change = { meta: { [versionKey]: inBody }, headers: { 'mcp-protocol-version': '2099-01-01' } };
    const { status, json } = await ask('tools/list', {}, change);
    expect(status).toBe(400);
    expect(json.error).toMatchObject({ code: -32022, data: { supported: served, requested: '2099-01-01' } });
  });

  test.each(['initialize', 'ping', 'logging/setLevel', 'resources/list', 'subscriptions/listen'])(
    '%s is not found in 2026-07-28',
    async (method) => {
      expect(faultOf(await ask(method))).toEqual({ status: 404, id: 1, code: -32601 });
    },
  );

  test('a notification needs no envelope', async () => {
    const message = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
    expect(await server.owner.mcp(message, { 'mcp-protocol-version': '2026-07-28' })).toMatchObject({ status: 202 });
  });

  test('a session id is ignored and not echoed', async () => {
    const { status, headers } = await ask('tools/list', {}, { headers: { 'mcp-session-id': 'old' } });
    expect([status, headers['mcp-session-id']]).toEqual([200, undefined]);
  });
});
