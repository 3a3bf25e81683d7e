import { expect, test } from 'vitest';
import { browserAt, cookieOf, signUpPerson, tokenOf } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { everythingStored } from '../../support/stored.js';
import { accountOf, day, expectRefusal, passSeconds, post, signedInAs, signIn } from './support.js';

const server = useSetherion();
const password = 'a long walk home';
const use = (token, more) => post(server, '/link/use', { token, password, ...more });
let owner;
const linkFrom = async (path, body) => tokenOf((await owner.rest('POST', path, body)).json.url);

test('the set-up link outlives refusals, then gives the owner an email and a password, once', async () => {
  const token = tokenOf(server.welcome.setupUrl);
  const taken = await signUpPerson(server);
  expect((await everythingStored(server)).join()).not.toContain(token);
  expect((await post(server, '/link', { token })).json).toEqual({ ok: true, kind: 'setup', email: null });

  const email = ' Ada@Example.com\n';
  await expectRefusal(server, () => use(token), 400, 'not an email address');
  await expectRefusal(server, () => use(token, { email: 'owner@setherion.invalid' }), 400, 'not an email address');
  await expectRefusal(server, () => use(token, { email, password: 'short' }), 400, 'too short');
  await expectRefusal(server, () => use(token, { email, password: 'x'.repeat(129) }), 400, 'too long');
  await expectRefusal(server, () => use(token, { email: taken.email }), 409, 'already has an account');

  const response = await use(token, { email });
  expect(await signedInAs(server, response)).toMatchObject({ email: 'ada@example.com', role: 'owner' });
  owner = browserAt(server, cookieOf(response));
  expect((await owner.rest('GET', '/projects')).json.projects).toMatchObject([{ name: 'Welcome to Setherion' }]);
  await expectRefusal(server, () => use(token, { email }), 404, 'has been used');
  expect((await everythingStored(server)).join()).not.toContain(password);
});

test('an invitation that is posted several times at once makes one account', async () => {
  const token = await linkFrom('/invitations');
  await expectRefusal(server, () => use(token, { email: 'ada@example.com' }), 409, 'already has an account');
  const responses = await Promise.all([1, 2, 3].map((n) => use(token, { email: `twin${n}@example.com` })));
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
  const { people } = (await owner.rest('GET', '/people')).json;
  expect(people.filter(({ email }) => email.startsWith('twin'))).toMatchObject([{ role: 'member', hasPassword: true }]);
});

test('an invitation for an email is for that email only', async () => {
  const token = await linkFrom('/invitations', { email: 'Grace@example.com ' });
  expect((await post(server, '/link', { token })).json).toMatchObject({
    kind: 'invitation',
    email: 'grace@example.com',
  });
  const response = await use(token, { email: 'other@example.com' });
  expect(await signedInAs(server, response)).toMatchObject({ email: 'grace@example.com', role: 'member' });
  await expectRefusal(
    server,
    () => owner.rest('POST', '/invitations', { email: 'grace@example.com' }),
    409,
    'password link',
  );
});

test("a reset ends the account's sessions, links and old password, and nobody else's", async () => {
  const person = await signUpPerson(server);
  const path = `/people/${person.id}/password-link`;
  const tokens = [await linkFrom(path), await linkFrom(path), await linkFrom(path)];
  expect(await accountOf(server, person.cookie)).toMatchObject({ id: person.id });

  const responses = await Promise.all(tokens.slice(0, 2).map((token) => use(token)));
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 404]);
  expect(await accountOf(server, person.cookie)).toBeNull();
  expect(await accountOf(server, owner.cookie)).not.toBeNull();
  await expectRefusal(server, () => use(tokens[2]), 404, 'has been used');
  await expectRefusal(server, () => signIn(server, person), 401, 'is wrong');
  expect(await signedInAs(server, await signIn(server, { ...person, password }))).toMatchObject({ id: person.id });
});

test('a password link lasts a day, and an invitation a week', async () => {
  const { id } = await signUpPerson(server);
  const [reset, invitation] = [await linkFrom(`/people/${id}/password-link`), await linkFrom('/invitations')];
  passSeconds(day);
  await expectRefusal(server, () => use(reset), 404, 'expired');
  expect((await post(server, '/link', { token: invitation })).status).toBe(200);
  passSeconds(6 * day);
  await expectRefusal(server, () => use(invitation, { email: 'late@example.com' }), 404, 'expired');
});

test("no password link is made for nobody, or for the owner's own session", async () => {
  const { id } = await accountOf(server, owner.cookie);
  await expectRefusal(server, () => owner.rest('POST', `/people/${id}/password-link`), 403, 'your own account');
  await expectRefusal(server, () => owner.rest('POST', '/people/%00/password-link'), 404, 'no such person');
});
