import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addressOf } from '../../../src/core/caller-address.ts';
import { outlineOfJson, whyTooIntricate } from '../../../src/core/json-size.ts';
import { password, publishBackend } from '../../support/app-backend.js';
import { browserAt } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { nested } from './bad-values.js';

const server = useSetherion({ env: { SETHERION_RATE_LIMIT: '1000', SETHERION_PROXIES: '1' } });

const access = { read: 'anyone', create: 'anyone' };
const backend = { collections: { notes: { fields: { extra: { type: 'json' } }, access } } };

describe("a caller's address", () => {
  test.each([
    [0, '192.0.2.1', '198.51.100.1', '192.0.2.1'],
    [0, '::ffff:192.0.2.1', undefined, '192.0.2.1'],
    [0, '2001:db8::1', undefined, '2001:db8:0:0::/64'],
    [0, 'fe80::1%eth0', undefined, 'fe80:0:0:0::/64'],
    [1, '192.0.2.1', '203.0.113.9, 198.51.100.1', '198.51.100.1'],
    [1, '192.0.2.1', '198.51.100.1:5000', '198.51.100.1'],
    [1, '192.0.2.1', '[2001:0DB8:0:7:a:b:c:d]:443', '2001:db8:0:7::/64'],
    [1, '192.0.2.1', '::ffff:c633:6401', '198.51.100.1'],
    [1, '192.0.2.1', '203.0.113.9, unknown', '192.0.2.1'],
    [1, '192.0.2.1', undefined, '192.0.2.1'],
    [2, '192.0.2.1', '203.0.113.9,198.51.100.1, 192.0.2.2', '198.51.100.1'],
    [2, '192.0.2.1', '203.0.113.9', '192.0.2.1'],
  ])('behind %i proxies, from %s for %s, is %s', (proxies, remoteAddress, forwarded, expected) => {
    const incoming = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
    expect(addressOf(incoming, { proxies })).toBe(expected);
  });

  test('is what the throttles of the platform and of apps count by', async () => {
    const { live } = await publishBackend(server.owner, backend);
    const body = JSON.stringify({ email: 'ana@example.com', password });
    const doors = [
      (headers) => browserAt(server).send('POST', '/api/session/sign-in', body, headers),
      (headers) => live.raw('POST', 'auth/sign-in', { body, headers }),
    ];
    for (const signIn of doors) {
      const statuses = [];
      for (const from of ['1::1', '1::2', '1::3', '1::4', '1::5', '1::6', '2::1']) {
        const claimed = `203.0.113.${statuses.length}`;
        statuses.push((await signIn({ 'x-forwarded-for': `${claimed}, 2001:db8:0:${from}` })).status);
      }
      expect(statuses).toEqual([401, 401, 401, 401, 401, 429, 401]);
    }
  });
});

describe('JSON', () => {
  test('past the limit of levels is refused at every door, and over MCP by a tool result', async () => {
    const { project, live } = await publishBackend(server.owner, backend);
    const body = `{"extra":${nested(64)}}`;
    const answers = [
      await server.owner.rest('POST', '/projects', body),
      await server.owner.rest('POST', `/projects/${project.id}/data/notes/csv`, `extra\n${nested(65)}\n`),
      await server.owner.mcp(`{"jsonrpc":"2.0","id":1,"method":"ping","params":${body}}`),
      await browserAt(server).send('POST', '/api/session/sign-in', body),
      await server.visit('/oauth/register', { method: 'POST', body }),
      await live.raw('POST', 'data/notes', { body }),
      await live.raw('GET', `data/notes?where=${body}`),
    ];
    expect(answers.map(({ status, text }) => [status, text])).toEqual(
      answers.map(() => [400, expect.stringContaining('nested over 64 levels')]),
    );
    expect(await server.owner.refused('get_guide', JSON.parse(body))).toContain('nested over 64 levels');

    const changes = [{ create: { extra: JSON.parse(nested(32)) } }];
    expect((await project.call('change_records', { collection: 'notes', changes })).ids).toHaveLength(1);
  });

  test('with too many lists is refused', async () => {
    const { status, json } = await server.owner.rest('POST', '/projects', `{"name":[${'[],'.repeat(1_000_000)}0]}`);
    expect([status, json.error]).toEqual([413, expect.stringContaining('1,000,000 lists and objects')]);
  });

  test('is measured by its brackets alone, whatever its texts hold', () => {
    const text = fc.string({ unit: fc.constantFrom(...'[]{}"\\é') });
    const property = fc.property(text, text, fc.integer({ min: 60, max: 68 }), (key, value, levels) => {
      const json = Buffer.from(nested(levels, `{${JSON.stringify(`a${key}`)}:${JSON.stringify(value)},"b":`, '}'));
      expect(Boolean(whyTooIntricate(json))).toBe(levels > 64);
      expect(JSON.parse(outlineOfJson(json, 1))).toEqual({ [`a${key}`]: value, b: 0 });
    });
    fc.assert(property, { seed: 8 });
  });
});
