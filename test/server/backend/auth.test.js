import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { callerAt, noRateLimit, password, publishBackend } from '../../support/app-backend.js';
import { launchBrowser } from '../../support/browser.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion(noRateLimit);
const backend = { collections: { notes: { fields: { title: { type: 'text' }, done: { type: 'boolean' } } } } };

let app;
beforeAll(async () => {
  app = await publishBackend(server.owner, backend);
});

const statusOf = async (caller) => (await caller.request('GET', 'auth/me')).status;
const updateUser = (args) => app.project.call('update_app_user', { stage: 'live', ...args });
const tryTo = (action, email, given = password) =>
  app.live.request('POST', `auth/${action}`, { email, password: given });

test('an email is the same whatever its case and spaces, and sign-out ends one token', async () => {
  const first = await app.live.signUp(' Ada@Example.com\u00a0');
  expect(first.user).toEqual({
    id: expect.any(String),
    email: 'ada@example.com',
    role: 'user',
    createdAt: expect.any(String),
  });
  expect((await tryTo('sign-up', 'ADA@example.com')).status).toBe(409);
  const second = await app.live.signIn('ada@EXAMPLE.com ');
  expect((await second.request('GET', 'auth/me')).json).toEqual({ ok: true, user: first.user });

  await first.request('POST', 'auth/sign-out');
  expect([await statusOf(first), await statusOf(second), await statusOf(app.live)]).toEqual([401, 200, 401]);
  expect((await first.signIn('ada@example.com')).user.id).toBe(first.user.id);
});

test('neither a token nor a password is stored, and sign-up cannot choose a role', async () => {
  const { json } = await app.live.request('POST', 'auth/sign-up', {
    email: 'eve@example.com',
    password,
    role: 'admin',
  });
  expect(json.user.role).toBe('user');
  const rows = await server.db().selectFrom('appUsers').innerJoin('appTokens', 'userId', 'id').selectAll().execute();
  expect(JSON.stringify(rows)).toContain('scrypt:');
  for (const secret of [json.token.slice(4), password]) expect(JSON.stringify(rows)).not.toContain(secret);
});

test('an unknown email reads like a wrong password, and an expired token is refused', async () => {
  const user = await app.live.signUp('late@example.com');
  const wrong = await tryTo('sign-in', 'late@example.com', 'not the password');
  expect([wrong.status, wrong.text]).toEqual([401, (await tryTo('sign-in', 'nobody@example.com')).text]);
  await server.db().updateTable('appTokens').set({ expiresAt: 1 }).where('userId', '=', user.user.id).execute();
  expect(await statusOf(user)).toBe(401);
});

test('of simultaneous sign-ups with one email, one succeeds', async () => {
  const answers = await Promise.all([1, 2, 3].map(() => tryTo('sign-up', 'twin@example.com')));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
});

test('a password change needs the present one, and ends every other token', async () => {
  const [here, there] = [await app.live.signUp('cy@example.com'), await app.live.signIn('cy@example.com')];
  const change = (currentPassword) =>
    here.request('POST', 'auth/password', { currentPassword, password: 'café au lait' });
  expect((await change('a guess')).status).toBe(403);
  const renewed = callerAt(app.live.address, (await change(password)).json.token);
  expect([await statusOf(here), await statusOf(there), await statusOf(renewed)]).toEqual([401, 401, 200]);
  expect((await tryTo('sign-in', 'cy@example.com')).status).toBe(401);
  expect((await tryTo('sign-in', 'cy@example.com', 'café au lait'.normalize('NFD'))).status).toBe(200);
});

describe("the owner's users", () => {
  test('cannot be taken by sign-up, and their link works once, here only', async () => {
    const { passwordUrl } = await updateUser({ email: 'Boss@example.com', role: 'admin' });
    expect((await tryTo('sign-up', 'boss@example.com')).status).toBe(409);
    expect((await tryTo('sign-in', 'boss@example.com', '')).status).toBe(401);
    expect(await statusOf(callerAt(app.live.address, new URL(passwordUrl).hash.slice(1)))).toBe(401);
    await expect(app.preview.usePasswordLink(passwordUrl)).rejects.toThrow('has been used');
    await expect(app.live.usePasswordLink(passwordUrl, 'short')).rejects.toThrow('too short');

    const uses = await Promise.allSettled([1, 2].map(() => app.live.usePasswordLink(passwordUrl)));
    expect(uses.map(({ value }) => value?.user.role).sort()).toEqual(['admin', undefined]);
  });

  test('a session token is no password link', async () => {
    const { token } = await app.live.signUp('lent@example.com');
    await expect(app.live.usePasswordLink(`http://localhost/#${token}`)).rejects.toThrow('has been used');
  });

  test('the owner is told when an admin signed up unverified, and a reset locks that person out', async () => {
    const stranger = await app.live.signUp('chef@example.com');
    expect(JSON.stringify(await updateUser({ email: 'chef@example.com', role: 'admin' }))).toContain(
      'does not verify emails',
    );
    const reset = await updateUser({ email: 'chef@example.com', reset: true });
    expect(JSON.stringify(reset)).not.toContain('does not verify');
    expect([await statusOf(stranger), (await tryTo('sign-in', 'chef@example.com')).status]).toEqual([401, 401]);
    expect((await app.live.usePasswordLink(reset.passwordUrl, 'the real chef')).user.role).toBe('admin');
  });

  test('a write that began before a reset does not land after it', async () => {
    const { token } = await app.live.signUp('slow@example.com');
    const headers = { host: new URL(app.live.address).host, authorization: `Bearer ${token}` };
    const write = request({ host: '127.0.0.1', port: server.port, method: 'POST', path: '/_api/data/notes', headers });
    const answered = once(write, 'response');
    write.write('{"title":');
    await statusOf(callerAt(app.live.address, token));
    await updateUser({ email: 'slow@example.com', reset: true });
    write.end('"late"}');
    expect((await answered)[0].resume().statusCode).toBe(401);
  });

  test('can join an app whose sign-up is closed', async () => {
    const closed = await publishBackend(server.owner, { ...backend, signUp: 'closed' });
    await expect(closed.live.signUp('ada@example.com')).rejects.toThrow('Sign-up is closed');
    await closed.admin();
    expect((await closed.live.signIn('admin@example.com')).user.role).toBe('admin');
  });

  test('choose their password in a browser, and arrive signed in', async () => {
    const { passwordUrl } = await updateUser({ email: 'new@example.com' });
    await using browser = await launchBrowser();
    const page = await browser.newPage();
    await page.goto(passwordUrl);
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button').click();
    await page.waitForURL(new URL('/', passwordUrl).href);
    const token = await page.evaluate(() => localStorage.getItem('setherion-token'));
    expect(await statusOf(callerAt(app.live.address, token))).toBe(200);

    await page.goto(passwordUrl);
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button').click();
    await page.getByText('has been used').waitFor();
  });
});

describe('requests', () => {
  test.each([
    ['POST', 'auth/sign-up', '{"email":"ada","password":"long enough"}', 400, 'not an email'],
    ['POST', 'auth/sign-up', '{"email":"a@example.com","password":"short"}', 400, 'too short'],
    ['POST', 'auth/sign-in', '{"email":"a@example.com","password":1}', 400, 'no text in password'],
    ['POST', 'auth/sign-in', 'email=a', 400, 'not JSON'],
    ['POST', 'data/notes', '[]', 400, 'not a JSON object'],
    ['GET', 'data/notes?where=done', undefined, 400, 'where is not'],
    ['GET', 'data/notes?limit=many', undefined, 400, 'whole number'],
    ['GET', 'data/notes?title=a&title=b', undefined, 400, 'twice'],
    ['GET', 'data/constructor', undefined, 404, 'constructor'],
    ['GET', 'data/notes/%00', undefined, 404, 'record'],
    ['GET', 'auth/constructor', undefined, 404, 'nothing at this address'],
    ['PUT', 'data/notes', '{}', 405, 'GET, POST'],
  ])('%s %s with %s is refused readably from any origin', async (method, path, body, status, words) => {
    const user = await app.live.signIn('ada@example.com');
    const answer = await user.raw(method, path, { body });
    expect([answer.status, answer.json.error]).toEqual([status, expect.stringContaining(words)]);
    expect(answer.headers['access-control-allow-origin']).toBe('*');
  });

  test('a list takes its filters from the address', async () => {
    const user = await app.live.signUp('lists@example.com');
    for (const [title, done] of [
      ['a', true],
      ['b', false],
      ['c', true],
    ])
      await user.create('notes', { title, done });
    const list = async (query) => (await user.request('GET', `data/notes?${query}`)).json;
    const first = await list('done=true&sort=-title&limit=1&total=true');
    expect(first).toMatchObject({ total: 2, records: [{ title: 'c' }] });
    expect(await list(`done=true&sort=-title&limit=1&cursor=${first.nextCursor}`)).toMatchObject({
      records: [{ title: 'a' }],
      nextCursor: null,
    });
    expect((await list(`where=${encodeURIComponent('{"title":{"gt":"b"}}')}`)).records).toMatchObject([{ title: 'c' }]);
  });

  test('an old slug keeps serving the backend, across origins, while its pages redirect', async () => {
    const moved = await publishBackend(server.owner, backend, 'Before');
    const user = await moved.live.signUp('ada@example.com');
    await moved.project.call('update_project', { slug: 'after' });
    expect((await server.visit(moved.live.address)).status).toBe(308);
    const preflight = await moved.live.raw('OPTIONS', 'data/notes', { headers: { origin: 'capacitor://localhost' } });
    expect(preflight.status).toBe(204);
    expect(preflight.headers['access-control-allow-headers']).toContain('Authorization');
    expect(preflight.headers['access-control-allow-credentials']).toBeUndefined();
    expect((await user.create('notes', { title: 'still here' })).title).toBe('still here');
  });

  test('an app with no backend says so', async () => {
    const { previewUrl } = await server.owner.project();
    const answer = await callerAt(previewUrl).request('GET', 'data/notes');
    expect([answer.status, answer.json.error]).toEqual([404, expect.stringContaining('backend.json')]);
  });
});
