import { expect, onTestFinished, vi } from 'vitest';
import { browserAt, cookieOf } from '../../support/person.js';
import { everythingStored } from '../../support/stored.js';

export const post = (server, path, body, headers) =>
  browserAt(server).send('POST', `/api/session${path}`, body, headers);

export const signIn = (server, { email, password }) => post(server, '/sign-in', { email, password });

/** The account that a cookie stands for, or null. */
export const accountOf = async (server, cookie) =>
  (await browserAt(server, cookie).send('GET', '/api/session')).json.account;

export const signedInAs = (server, response) => accountOf(server, cookieOf(response));

/** Expects a refusal that sets no cookie and changes nothing that is stored. */
export async function expectRefusal(server, request, status, sentence) {
  const before = await everythingStored(server);
  const response = await request();
  expect({ status: response.status, ...response.json }).toMatchObject({
    status,
    ok: false,
    error: expect.stringMatching(sentence),
  });
  expect(response.headers['set-cookie']).toBeUndefined();
  expect(await everythingStored(server)).toEqual(before);
  return response;
}

/** Moves the clock on for the rest of the test. */
export function passSeconds(seconds) {
  vi.setSystemTime(Date.now() + seconds * 1000);
  onTestFinished(() => vi.useRealTimers());
}

export const day = 86_400;
