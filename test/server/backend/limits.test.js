import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { batches } from '../../../src/store/batches.ts';
import { noRateLimit, password, publishBackend } from '../../support/app-backend.js';
import { useSetherion } from '../../support/server.js';

const backend = { collections: { notes: { fields: { title: { type: 'text' } }, access: { read: 'anyone' } } } };

let app;

/** How many of these requests were refused for their rate. */
async function limitedOf(times, request) {
  let limited = 0;
  for (let made = 0; made < times; made++) if ((await request()).status === 429) limited++;
  return limited;
}

const read = (caller) => () => caller.request('GET', 'auth/me');
const write = (caller) => () => caller.request('POST', 'data/notes', {});
const signUp = (caller) => () => caller.request('POST', 'auth/sign-up', {});

describe('by default', () => {
  const server = useSetherion({ env: { SETHERION_RATE_LIMIT: '1200' } });
  beforeEach(async () => {
    app = await publishBackend(server.owner, backend);
  });

  test("one caller's requests are limited, apart from other callers and stages", async () => {
    const ada = await app.live.signUp('ada@example.com');
    expect(await limitedOf(limits.app.requestsAMinute.fromCaller + 1, read(ada))).toBe(1);
    const { headers, json } = await read(ada)();
    expect([json.code, Number(headers['retry-after']) > 0]).toEqual(['rate_limited', true]);
    for (const caller of [app.live, app.preview]) expect(await limitedOf(1, read(caller))).toBe(0);
  });

  test('writes and sign-ups are limited sooner, and reading goes on', async () => {
    expect(await limitedOf(limits.app.writesAMinute + 1, write(app.live))).toBe(1);
    expect(await limitedOf(1, read(app.live))).toBe(0);
    expect(await limitedOf(limits.signUpsAMinute + 1, signUp(app.preview))).toBe(1);
  });

  test("one caller's streams are limited, and closing one frees its place", async () => {
    const streams = [];
    for (let open = 0; open < limits.app.streams.ofCaller; open++) streams.push(await app.live.follow('notes'));
    expect(streams.at(-1).status).toBe(200);
    expect((await app.live.follow('notes')).status).toBe(429);
    streams[0].close();
    await vi.waitFor(async () => expect((await app.live.follow('notes')).status).toBe(200));
  });

  test.each([{}, { 'transfer-encoding': 'chunked' }])(
    'a body over the limit is refused, with the headers %o',
    async (headers) => {
      const body = JSON.stringify({ title: 'x'.repeat(limits.app.jsonRequestBytes) });
      const { status, json } = await app.live.raw('POST', 'data/notes', { headers, body });
      expect([status, json.error]).toEqual([413, expect.stringContaining('1 MB')]);
    },
  );
});

describe('with SETHERION_RATE_LIMIT=0', () => {
  const server = useSetherion(noRateLimit);
  beforeEach(async () => {
    app = await publishBackend(server.owner, backend);
  });

  test('requests are not counted, but wrong passwords still are', async () => {
    expect(await limitedOf(limits.app.writesAMinute + 1, signUp(app.live))).toBe(0);
    const guess = (caller) => () => caller.request('POST', 'auth/sign-in', { email: 'ada@example.com', password });
    expect(await limitedOf(limits.wrongPasswordsAMinute.forAccountFromAddress + 1, guess(app.live))).toBe(1);
    expect(await limitedOf(1, guess(app.preview))).toBe(0);
  });

  test('a full app refuses sign-up, and its owner can still add an admin', async () => {
    const rows = Array.from({ length: limits.app.users - 1 }, (_, n) => ({
      id: randomUUID(),
      projectId: app.project.id,
      stage: 'live',
      email: `${n}@example.com`,
      role: 'user',
      createdAt: n,
    }));
    await server
      .db()
      .transaction()
      .execute(async (transaction) => {
        for (const batch of batches(rows)) await transaction.insertInto('appUsers').values(batch).execute();
      });
    const answers = await Promise.allSettled(['a', 'b'].map((name) => app.live.signUp(`${name}@example.com`)));
    expect(answers.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('100,000 users')]);
    expect((await app.admin()).user.role).toBe('admin');
  });
});
