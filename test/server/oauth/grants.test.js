import { beforeAll, describe, expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { backdate, callback, newAssistant, statusWith, storedGrants } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
let person;
let assistant;
beforeAll(async () => {
  person = await signUpPerson(server);
  assistant = await newAssistant(server);
});

const connections = async (who = person) => (await who.rest('GET', '/connections')).json.connections;

async function expectWorking(tokens) {
  expect(await statusWith(server, tokens)).toBe(200);
  expect(await statusWith(server, (await assistant.refresh(tokens)).json)).toBe(200);
}

async function expectEnded(tokens) {
  expect(await statusWith(server, tokens)).toBe(401);
  expect((await assistant.refresh(tokens)).json.error).toBe('invalid_grant');
}

async function expectRefused(attempt, error) {
  const before = await storedGrants(server);
  const { status, json } = await attempt();
  expect([status, json.error]).toEqual([400, error]);
  expect(await storedGrants(server)).toBe(before);
}

describe('consent', () => {
  test('is asked every time, and says who asks and where it returns to', async () => {
    await assistant.connect(person);
    const { query, consent } = await assistant.ask();
    const { headers } = await server.visit(`/oauth/authorize?${query}`, { headers: { cookie: person.cookie } });
    expect(headers.location).toBe(`${server.url}/consent?${query}`);
    expect((await person.send('GET', consent)).json).toEqual({
      ok: true,
      client: { name: 'Helper', documentHost: null },
      returnsTo: callback,
      asksReadOnly: false,
    });
    expect((await assistant.ask({ prompt: 'none' })).location.searchParams.get('error')).toBe('login_required');
  });

  test.each([
    [true, { code: expect.any(String) }],
    [false, { error: 'access_denied', error_description: expect.any(String) }],
  ])('accept: %s returns with state and iss', async (accept, outcome) => {
    const { returned } = await assistant.approve(person, {}, { accept });
    expect(Object.fromEntries(returned.searchParams)).toEqual({ ...outcome, state: 'a b&é', iss: server.url });
  });

  test("cannot be given without the cookie, with a key, or from an app's origin", async () => {
    const { consent } = await assistant.ask();
    const before = await storedGrants(server);
    for (const headers of [
      { origin: server.url },
      { origin: server.url, authorization: `Bearer ${person.key}` },
      { origin: server.url.replace('//', '//app.'), cookie: person.cookie },
    ]) {
      const { status } = await server.visit(consent, { method: 'POST', headers, body: '{"accept":true}' });
      expect([401, 403]).toContain(status);
    }
    expect(await storedGrants(server)).toBe(before);
  });

  test.each([
    [{ resource: 'https://other.example/api/mcp' }, 'invalid_target'],
    [{ code_challenge: undefined, code_challenge_method: undefined }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
  ])('%j goes back to the client as %s', async (parameters, error) => {
    const { location, consent } = await assistant.ask(parameters);
    expect(location.href.split('?')[0]).toBe(callback);
    expect(Object.fromEntries(location.searchParams)).toMatchObject({ error, iss: server.url, state: 'a b&é' });
    await expectRefused(() => person.send('POST', consent, { accept: true }), expect.stringContaining('cannot be'));
  });

  test.each([true, false])('an unregistered address is never returned to (accept: %s)', async (accept) => {
    const { location, consent } = await assistant.ask({ redirect_uri: 'https://other.example/callback' });
    expect(location.origin).toBe(server.url);
    await expectRefused(() => person.send('POST', consent, { accept }), expect.stringContaining('did not register'));
  });
});

describe('a code', () => {
  test.each([undefined, '', 'openid email profile'])('for the scope %j gives a refresh token', async (scope) => {
    const tokens = await assistant.connect(person, { scope });
    expect(tokens).toMatchObject({ access_token: expect.stringMatching(/^sto_/), scope: 'read write offline_access' });
    await expectWorking(tokens);
  });

  test('is bound to this endpoint when resource is missing or has a trailing slash', async () => {
    for (const resource of [undefined, `${server.url}/api/mcp/`]) {
      await expectWorking(await assistant.connect(person, { resource }));
    }
    const stored = await server.db().selectFrom('oauthAccessToken').select('resources').execute();
    for (const { resources } of stored) expect(String(resources)).toMatch(/\/api\/mcp("\])?$/);
  });

  test.each([
    [{ code_verifier: 'w'.repeat(43) }, 'invalid_grant'],
    [{ code_verifier: undefined }, 'invalid_request'],
    [{ redirect_uri: 'https://assistant.example/other' }, 'invalid_grant'],
    [{ resource: 'https://other.example/api/mcp' }, 'invalid_target'],
    [{ grant_type: 'client_credentials' }, 'unsupported_grant_type'],
  ])('sent with %j is refused, and still works afterwards', async (change, error) => {
    const { form } = await assistant.approve(person);
    await expectRefused(() => assistant.token({ ...form, ...change }), error);
    expect((await assistant.token(form)).status).toBe(200);
  });

  test('is no use to another client, or once expired', async () => {
    const other = await newAssistant(server);
    const { form } = await assistant.approve(person);
    await expectRefused(() => other.token(form), 'invalid_grant');
    await backdate(server, 'verification', 'expiresAt', 1);
    expect((await assistant.token(form)).json.error).toBe('invalid_grant');
  });

  test('works once, even when sent three times at once, and a second use ends its tokens', async () => {
    const { form } = await assistant.approve(person);
    const answers = await Promise.all([1, 2, 3].map(() => assistant.token(form)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 400, 400]);
    await expectRefused(() => assistant.token(form), 'invalid_grant');
    await expectEnded(answers.find(({ status }) => status === 200).json);
  });

  test('sent again without its verifier, or by another client, leaves its tokens working', async () => {
    const other = await newAssistant(server);
    const { form } = await assistant.approve(person);
    const tokens = (await assistant.token(form)).json;
    await expectRefused(() => assistant.token({ ...form, code_verifier: 'w'.repeat(43) }), 'invalid_grant');
    await expectRefused(() => assistant.token({ ...form, code_verifier: undefined }), 'invalid_grant');
    await expectRefused(() => other.token(form), 'invalid_grant');
    await expectWorking(tokens);
  });
});

describe('tokens', () => {
  test('are not stored as they are', async () => {
    const { form } = await assistant.approve(person);
    expect(await storedGrants(server)).not.toContain(form.code);
    const first = (await assistant.token(form)).json;
    const second = (await assistant.refresh(first)).json;
    const stored = await storedGrants(server);
    for (const token of [first, second].flatMap((tokens) => [tokens.access_token, tokens.refresh_token])) {
      expect(stored).not.toContain(token.slice(4));
    }
  });

  test('work on the MCP endpoint only, and only until they expire', async () => {
    const tokens = await assistant.connect(person);
    expect((await accountAt(server, tokens.access_token).rest('POST', '/projects', { name: 'No' })).status).toBe(401);
    expect((await accountAt(server, tokens.access_token).call('list_projects')).total).toBe(0);
    expect(await statusWith(server, { access_token: tokens.refresh_token })).toBe(401);
    await expectRefused(() => assistant.refresh(tokens, { resource: 'https://other.example' }), 'invalid_target');
    await backdate(server, 'oauthAccessToken', 'expiresAt', 1);
    expect(await statusWith(server, tokens)).toBe(401);
    await expectWorking((await assistant.refresh(tokens)).json);
  });

  test('outlive signing out of the studio', async () => {
    const leaver = await signUpPerson(server);
    const tokens = await assistant.connect(leaver);
    expect((await leaver.send('POST', '/api/session/sign-out', {})).status).toBe(200);
    await expectWorking(tokens);
  });

  test('refresh 30 times at once, and again 76 s later, with the same result', async () => {
    const tokens = await assistant.connect(person);
    const answers = await Promise.all(Array.from({ length: 30 }, () => assistant.refresh(tokens)));
    await backdate(server, 'oauthRefreshToken', 'revoked', 76);
    answers.push(await assistant.refresh(tokens, { scope: 'openid' }));
    expect(new Set(answers.map(({ status, json }) => `${status} ${json.refresh_token}`)).size).toBe(1);
    expect(answers[0].json.refresh_token).not.toBe(tokens.refresh_token);
    await expectWorking(answers[0].json);
  });

  test('are forgotten once their grant has ended, as are the answers kept for retries', async () => {
    const tokens = await assistant.connect(person);
    const next = (await assistant.refresh(tokens)).json;
    for (const { id } of (await connections()).slice(1)) await person.rest('DELETE', `/connections/${id}`);
    await backdate(server, 'oauthRefreshToken', 'revoked', 301);
    await server.db().updateTable('grants').set({ createdAt: 1 }).execute();
    await server.restart();
    await assistant.ask();
    const kept = server.db().selectFrom('oauthRefreshToken').select('rotationReplayResponse as answer');
    expect(await kept.where('clientId', '=', assistant.client_id).execute()).toEqual(Array(4).fill({ answer: null }));
    await expectWorking(next);
  });
});

describe('ending a grant', () => {
  test.each([
    ['revoking its access token', (_spent, tokens) => assistant.revoke(tokens.access_token)],
    ['revoking its refresh token', (_spent, tokens) => assistant.revoke(tokens.refresh_token)],
    ['revoking a spent token', (spent) => assistant.revoke(spent.refresh_token, { token_type_hint: 'access_token' })],
    ['disconnecting', async () => person.rest('DELETE', `/connections/${(await connections())[0].id}`)],
    [
      'a late replay',
      async (spent) => {
        await backdate(server, 'oauthRefreshToken', 'revoked', 301);
        expect((await assistant.refresh(spent)).json.error).toBe('invalid_grant');
      },
    ],
  ])('by %s stops all its tokens and no other grant', async (_how, end) => {
    const other = await assistant.connect(person);
    const spent = await assistant.connect(person);
    const tokens = (await assistant.refresh(spent)).json;
    await end(spent, tokens);
    await expectEnded(spent);
    await expectEnded(tokens);
    await expectWorking(other);
  });

  test('is not open to another client or person, and an unknown token is no error', async () => {
    const tokens = await assistant.connect(person);
    expect((await (await newAssistant(server)).revoke(tokens.access_token)).status).toBe(200);
    expect((await assistant.revoke('sto_unknown')).status).toBe(200);
    const [{ id }] = await connections();
    expect((await (await signUpPerson(server)).rest('DELETE', `/connections/${id}`)).status).toBe(404);
    await expectWorking(tokens);
  });

  test('by disconnecting voids the codes that are not yet spent', async () => {
    const fresh = await signUpPerson(server);
    await statusWith(server, await assistant.connect(fresh));
    const { form } = await assistant.approve(fresh);
    const listed = await connections(fresh);
    expect(listed).toMatchObject([{ name: 'Helper', readOnly: false, lastUsedAt: expect.anything() }]);
    await fresh.rest('DELETE', `/connections/${listed[0].id}`);
    await expectRefused(() => assistant.token(form), 'invalid_grant');
  });
});

test.each([
  ['the person chooses it', { scope: 'read write' }, { read_only: true }],
  ['the client asks for no more', { scope: 'read' }, { read_only: false }],
])('a grant is read-only for good when %s', async (_when, parameters, answer) => {
  const reader = await signUpPerson(server);
  const first = await assistant.connect(reader, parameters, answer);
  const writer = accountAt(server, (await assistant.connect(reader)).access_token);
  const second = (await assistant.refresh(first, { scope: 'read write offline_access' })).json;
  for (const tokens of [first, second]) {
    const account = accountAt(server, tokens.access_token);
    expect(tokens.scope).toBe('read offline_access');
    expect((await account.tool('create_project', { name: 'No' })).isError).toBe(true);
    expect((await account.call('list_projects')).total).toBe(0);
    const { tools } = (await account.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/list' })).json.result;
    expect(new Set(tools.map(({ annotations }) => annotations.readOnlyHint))).toEqual(new Set([true]));
  }
  expect((await writer.project('Yes')).name).toBe('Yes');
});
