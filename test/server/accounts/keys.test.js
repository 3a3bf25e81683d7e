import { expect, test, vi } from 'vitest';
import { createKey } from '../../../src/accounts/keys.ts';
import { accountAt } from '../../support/account.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { everythingStored } from '../../support/stored.js';
import { day, expectRefusal, passSeconds } from './support.js';

const server = useSetherion();

async function personWithKey(args) {
  const person = await signUpPerson(server);
  const { key, secret } = (await person.rest('POST', '/keys', { name: 'Laptop', ...args })).json;
  const listed = async () => (await person.rest('GET', '/keys')).json.keys.find(({ id }) => id === key.id);
  return { person, key, secret, listed, read: () => accountAt(server, secret).rest('GET', '/projects') };
}

test('a key is shown once, can be renamed, and stops at once when revoked', async () => {
  const { person, key, secret, listed, read } = await personWithKey({ read_only: true });
  expect(key).toMatchObject({ hint: secret.slice(0, 8), readOnly: true, lastUsedAt: null, expiresAt: null });
  expect((await everythingStored(server)).join()).not.toContain(secret);
  await person.rest('PATCH', `/keys/${key.id}`, { name: ' Café <b> ' });
  expect(await listed()).toEqual({ ...key, name: 'Café <b>' });
  expect((await read()).status).toBe(200);
  await person.rest('DELETE', `/keys/${key.id}`);
  await expectRefusal(server, read, 401, 'valid API key');
  await expectRefusal(server, () => person.rest('DELETE', `/keys/${key.id}`), 404, 'no such key');
});

test('last use moves once a minute at most, and a key stops when it expires', async () => {
  const { listed, read } = await personWithKey({ expires_in_days: 2 });
  async function expectUseToBeNoted() {
    const now = new Date().toISOString();
    await read();
    await vi.waitFor(async () => expect((await listed()).lastUsedAt).toBe(now), 5000);
    return now;
  }
  passSeconds(0);
  const first = await expectUseToBeNoted();
  passSeconds(30);
  await read();
  expect((await listed()).lastUsedAt).toBe(first);
  passSeconds(day);
  await expectUseToBeNoted();
  passSeconds(day);
  await expectRefusal(server, read, 401, 'valid API key');
});

test('bad names and expiries are refused, and so is a key past the hundredth', async () => {
  const person = await signUpPerson(server);
  const create = (args) => person.rest('POST', '/keys', { name: 'Key', ...args });
  for (const args of [{ name: ' ' }, { name: 'a\0' }, { expires_in_days: 0 }, { expires_in_days: 1e15 }]) {
    await expectRefusal(server, () => create(args), 400, Object.keys(args)[0]);
  }
  for (let held = 1; held < 98; held++) await createKey(server.db(), person.id, 'Key');
  const responses = await Promise.all([1, 2, 3, 4].map(() => create()));
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409]);
  await expectRefusal(server, create, 409, 'revoke one');
});
