import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { newAssistant, statusWith } from '../../support/oauth.js';
import { browserAt, cookieOf, signInOwner, signUpPerson, tokenOf } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { accountOf, day, expectRefusal, passSeconds, post, signedInAs, signIn } from './support.js';

describe('by default', () => {
  const server = useSetherion();

  test('a visitor is told how this installation signs people in, and cannot sign up', async () => {
    expect((await server.visit('/api/session')).json).toEqual({
      ok: true,
      account: null,
      signup: 'invite',
      mcpUrl: `${server.url}/api/mcp`,
      publicAddress: false,
    });
    const signUp = () => post(server, '/sign-up', { email: 'new@example.com', password: 'long enough' });
    await expectRefusal(server, signUp, 403, 'by invitation');
  });

  test("an email's case and spaces, and the way an accent is encoded, do not matter", async () => {
    const { id } = await signUpPerson(server, { email: 'ada@example.com', password: `café ${'🥐'.repeat(100)}` });
    const response = await signIn(server, { email: ' ADA@example.COM ', password: `cafe\u0301 ${'🥐'.repeat(100)}` });
    expect(response.headers['set-cookie']).toEqual([
      expect.stringMatching(/^setherion_session=[^;]+; Max-Age=2592000; Path=\/; HttpOnly; SameSite=Lax$/),
    ]);
    expect(await signedInAs(server, response)).toEqual({ id, email: 'ada@example.com', role: 'member' });
  });

  test('a wrong password, an unknown email and an account with no password read the same', async () => {
    await server.newAccount('keys-only@example.com');
    const texts = new Set();
    for (const email of [(await signUpPerson(server)).email, 'nobody@example.com', 'keys-only@example.com']) {
      for (const password of ['not the password', 'x'.repeat(300)]) {
        texts.add((await expectRefusal(server, () => signIn(server, { email, password }), 401, 'is wrong')).text);
      }
    }
    expect(texts.size).toBe(1);
  });

  test('signing out ends that session only, and the others end after 30 days', async () => {
    const person = await signUpPerson(server);
    const other = cookieOf(await signIn(server, person));
    expect((await person.send('POST', '/api/session/sign-out')).headers['set-cookie'][0]).toContain('Max-Age=0');
    await expectRefusal(server, () => person.rest('POST', '/projects', { name: 'Late' }), 401, 'API key');
    passSeconds(29 * day);
    expect(await accountOf(server, other)).toMatchObject({ id: person.id });
    passSeconds(day);
    expect(await accountOf(server, other)).toBeNull();
  });

  test("an assistant's token is refused on REST, outlives signing out, and ends with a reset", async () => {
    const person = await signUpPerson(server);
    const assistant = await newAssistant(server);
    const tokens = await assistant.connect(person);
    const write = () => accountAt(server, tokens.access_token).rest('POST', '/projects', { name: 'No' });
    await expectRefusal(server, write, 401, 'use an API key');

    await person.send('POST', '/api/session/sign-out');
    expect(await statusWith(server, tokens)).toBe(200);
    const refreshed = (await assistant.refresh(tokens)).json;
    expect(await statusWith(server, refreshed)).toBe(200);

    const { url } = (await (await signInOwner(server)).rest('POST', `/people/${person.id}/password-link`)).json;
    await post(server, '/link/use', { token: tokenOf(url), password: 'something new' });
    expect(await statusWith(server, refreshed)).toBe(401);
  });

  test('a new password needs the current one, and ends the other sessions', async () => {
    const person = await signUpPerson(server);
    const other = cookieOf(await signIn(server, person));
    const change = (current_password, password, { send } = person) =>
      send('POST', '/api/session/password', { current_password, password });
    await expectRefusal(server, () => change('a guess', 'something new'), 403, 'current password is wrong');
    await expectRefusal(server, () => change(person.password, 'new'), 400, 'too short');
    await expectRefusal(
      server,
      () => change(person.password, 'something new', browserAt(server)),
      401,
      'not signed in',
    );

    expect((await change(person.password, 'something new')).status).toBe(200);
    expect([await accountOf(server, person.cookie), await accountOf(server, other)]).toMatchObject([
      { id: person.id },
      null,
    ]);
    await expectRefusal(server, () => signIn(server, person), 401, 'is wrong');
    expect((await signIn(server, { ...person, password: 'something new' })).status).toBe(200);
  });

  test('the cookie counts from our own origin only, whole, and never on MCP', async () => {
    const person = await signUpPerson(server);
    const { cookie, email, password } = person;
    const app = new URL(server.welcome.sampleUrl).origin;
    for (const headers of [
      { origin: app },
      { origin: 'null' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'none' },
    ]) {
      await expectRefusal(server, () => person.rest('GET', '/projects', undefined, headers), 401, 'API key');
      await expectRefusal(server, () => person.rest('POST', '/keys', { name: 'Taken' }, headers), 401, 'API key');
      await expectRefusal(server, () => person.send('POST', '/api/session/sign-out', {}, headers), 403, 'own pages');
      await expectRefusal(server, () => post(server, '/sign-in', { email, password }, headers), 403, 'own pages');
    }
    expect((await server.visit('/api/v1/projects', { headers: { cookie } })).status).toBe(401);
    for (const near of [cookie.split('.')[0], cookie.replace(/\..{4}/, '.AAAA'), `\u00a0${cookie}`, `${cookie}%`]) {
      expect(await accountOf(server, near)).toBeNull();
    }
    expect(await accountOf(server, `theme=dark; ${cookie}; other=1`)).toMatchObject({ email });
    expect((await person.send('POST', '/api/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' })).status).toBe(401);
  });

  test("bad bodies are refused, and Better Auth's own routes are not served", async () => {
    await expectRefusal(server, () => post(server, '/sign-in', { email: 'x'.repeat(9000) }), 413, '8 KB');
    await expectRefusal(server, () => post(server, '/sign-in', '{'), 400, 'not JSON');
    await expectRefusal(server, () => browserAt(server).send('POST', '/api/auth/sign-up/email', {}), 404, 'nothing at');
    const value = fc.oneof(fc.string({ unit: 'binary' }), fc.jsonValue({ maxDepth: 1 }));
    const body = fc.oneof(value, fc.record({ token: value, email: value, password: value }, { requiredKeys: [] }));
    const path = fc.constantFrom('/sign-in', '/link', '/link/use', '/password');
    await fc.assert(
      fc.asyncProperty(path, body, async (path, body) => {
        expect([400, 404]).toContain((await post(server, path, JSON.stringify(body))).status);
      }),
      { seed: 3, numRuns: 100 },
    );
  });
});

describe('with open sign-up on https', () => {
  const server = useSetherion({
    env: {
      SETHERION_SIGNUP: 'open',
      SETHERION_URL: 'https://setherion.example.com',
      SETHERION_APPS_URL: 'http://*.localhost',
      SETHERION_RATE_LIMIT: '1200',
    },
  });
  const signUp = (email, password = 'long enough') => post(server, '/sign-up', { email, password });

  test('anyone makes an account, but takes over none, and ten a minute are the most', async () => {
    const response = await signUp('new@example.com');
    expect(response.headers['set-cookie'][0]).toMatch(
      /^__Host-setherion_session=[^;]+; Max-Age=\d+; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
    );
    expect(await signedInAs(server, response)).toMatchObject({ role: 'member' });
    expect(await accountOf(server, cookieOf(response).replace('__Host-', ''))).toBeNull();
    expect((await server.visit('/api/session')).json).toMatchObject({ signup: 'open', publicAddress: true });

    await server.newAccount('keys-only@example.com');
    await expectRefusal(server, () => signUp('NEW@example.com'), 409, 'already has an account');
    await expectRefusal(server, () => signUp('keys-only@example.com'), 409, 'already has an account');
    for (let attempt = 4; attempt <= 10; attempt++) await signUp('more@example.com', 'short');
    await expectRefusal(server, () => signUp('more@example.com'), 429, 'This address');
  });
});

describe('on plain http beyond this machine', () => {
  const server = useSetherion({ env: { SETHERION_URL: 'http://192.0.2.1:4600' } });

  test('sign-in is off and keys work', async () => {
    expect(server.welcome.setupUrl).toBeUndefined();
    expect((await server.visit('/api/session')).json.unavailable).toContain('https');
    await expectRefusal(
      server,
      () => signIn(server, { email: 'a@example.com', password: 'long enough' }),
      503,
      'Sign-in is off',
    );
    expect((await server.owner.rest('GET', '/projects')).status).toBe(200);
  });
});
