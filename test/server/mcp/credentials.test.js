import { beforeAll, describe, expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { newAssistant } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { envelope, faultOf, headersFor, rpc } from './messages.js';

describe('where people sign in', () => {
  const server = useSetherion({ env: { SETHERION_MCP_REVISIONS: 'all' } });
  let person;
  let writer;
  let reader;

  beforeAll(async () => {
    person = await signUpPerson(server);
    const withKey = async (read_only) =>
      accountAt(server, (await person.rest('POST', '/keys', { name: 'Assistant', read_only })).json.secret);
    writer = await withKey(false);
    reader = await withKey(true);
  });

  const toolsOf = async (account) => (await account.mcp(rpc('tools/list'))).json.result.tools;

  test('a read-only key lists the reading tools only, and a full key still lists all', async () => {
    const reading = await toolsOf(reader);
    const all = await toolsOf(writer);
    expect(reading).toEqual(all.filter((tool) => tool.annotations.readOnlyHint));
    expect(reading.map(({ name }) => name)).toContain('list_projects');
    expect(all.map(({ name }) => name)).toContain('create_project');

    const message = rpc('tools/list', { _meta: envelope });
    const { result } = (await reader.mcp(message, headersFor(message))).json;
    expect(result).toMatchObject({ tools: reading, cacheScope: 'private' });
  });

  test('a read-only key reads, and every tool that it does not list refuses it', async () => {
    const { id: project_id } = await writer.project('Kept');
    const before = await reader.call('list_projects');
    expect(before.projects).toMatchObject([{ id: project_id, name: 'Kept' }]);
    for (const { name, annotations } of await toolsOf(writer)) {
      if (annotations.readOnlyHint) continue;
      expect(await reader.refused(name, { project_id, name: 'Changed' }), name).toMatch(/read-only/);
    }
    expect(await reader.call('list_projects')).toEqual(before);
  });

  test.each([false, true])('a token approved with read_only %s has the tools of such a key', async (read_only) => {
    const assistant = await newAssistant(server);
    const { access_token } = await assistant.connect(person, {}, { read_only });
    const signedIn = accountAt(server, access_token);
    expect(await toolsOf(signedIn)).toEqual(await toolsOf(read_only ? reader : writer));
    expect(await signedIn.tool('create_project', { name: 'By token' })).toMatchObject({ isError: read_only });
  });

  test("a cookie is no credential, even from the platform's own pages", async () => {
    const response = await person.send('POST', '/api/mcp', rpc('tools/list'));
    expect(faultOf(response)).toEqual({ status: 401, id: null, code: -32001 });
    expect(response.json.error.message).toMatch(/^Sign in .* your account page/);
  });

  test('a token that was never issued is no credential', async () => {
    const response = await accountAt(server, `sto_${'a'.repeat(32)}`).mcp(rpc('tools/list'));
    expect(faultOf(response)).toEqual({ status: 401, id: null, code: -32001 });
  });
});

describe('where sign-in is off', () => {
  const server = useSetherion({ env: { SETHERION_URL: 'http://setherion.test' } });

  test('the 401 speaks of keys only', async () => {
    const { status, json } = await server.visit('/api/mcp', { method: 'POST' });
    expect(status).toBe(401);
    expect(json.error.message).toMatch(/setherion key create.*Bearer sth_/);
    expect(json.error.message).not.toMatch(/sign in|account page/i);
  });
});
