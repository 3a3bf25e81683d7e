import { expect, test } from 'vitest';
import { throttleGuess } from '../../../src/accounts/guesses.ts';
import { Refusal } from '../../../src/core/refusal.ts';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { expectRefusal, passSeconds, post, signIn } from './support.js';

const server = useSetherion({ env: { SETHERION_RATE_LIMIT: '0' } });

const together = (times, attempt) => Promise.all(Array.from({ length: times }, (_, index) => attempt(index)));
const countOf = (responses, status) => responses.filter((response) => response.status === status).length;

test('of simultaneous guesses five are checked, whatever the headers say, and the wait is a minute', async () => {
  const person = await signUpPerson(server);
  passSeconds(0);
  const responses = await together(12, (index) =>
    post(
      server,
      '/sign-in',
      { email: person.email + ' '.repeat(index), password: `guess ${index}` },
      { 'x-forwarded-for': `192.0.2.${index}` },
    ),
  );
  expect([countOf(responses, 401), countOf(responses, 429)]).toEqual([5, 7]);
  const { headers } = await expectRefusal(server, () => signIn(server, person), 429, 'Too many wrong passwords');
  expect(headers['retry-after']).toBe('60');
  passSeconds(60);
  expect((await signIn(server, person)).status).toBe(200);
});

test('guesses at the current password are throttled too', async () => {
  const person = await signUpPerson(server);
  const change = (current_password) =>
    person.send('POST', '/api/session/password', { current_password, password: 'something new' });
  const responses = await together(8, (index) => change(`guess ${index}`));
  expect([countOf(responses, 403), countOf(responses, 429)]).toEqual([5, 3]);
  await expectRefusal(server, () => change(person.password), 429, 'Too many wrong passwords');
});

test('accounts and addresses each have a limit, and one address cannot lock a person out', async () => {
  const store = { db: server.db(), engine: process.env.TEST_ENGINE ?? 'sqlite' };
  const throttle = (...guess) => throttleGuess(store, ...guess);
  const wrong = () => Promise.reject(new Refusal('unauthorized', 'Wrong.'));
  const checked = async (times, who) =>
    (await together(times, (index) => throttle(...who(index), wrong).catch(({ code }) => code))).filter(
      (code) => code === 'unauthorized',
    ).length;

  expect(await checked(100, () => ['ada', 'stranger'])).toBe(5);
  for (let time = 0; time < 40; time++) expect(await throttle('ada', 'home', async () => 'right')).toBe('right');
  expect(await checked(100, (index) => ['grace', `address ${index}`])).toBe(15);
  expect(await checked(100, (index) => [`account ${index}`, 'office'])).toBe(30);
});
