import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ env: { SETHERION_RATE_LIMIT: '3' } });

test("an account's keys share one allowance over REST and MCP, and other accounts keep theirs", async () => {
  const [first, second] = [await server.newAccount('ada@example.com'), await server.newAccount('ada@example.com')];
  expect((await first.rest('GET', '/projects')).status).toBe(200);
  await first.call('list_projects');
  await second.call('list_projects');

  const sentence = expect.stringMatching(/limit of 3 requests a minute: try again in \d+ seconds?\.$/);
  const { status, headers, json } = await first.rest('POST', '/projects', { name: 'Too many' });
  expect(status).toBe(429);
  expect(headers['retry-after']).toMatch(/^([1-9]|[1-5]\d|60)$/);
  expect(json).toEqual({
    ok: false,
    code: 'rate_limited',
    error: sentence,
    retryAfterSeconds: Number(headers['retry-after']),
  });
  expect(await second.tool('create_project', { name: 'Too many' })).toEqual({
    content: [{ type: 'text', text: sentence }],
    isError: true,
  });
  expect(await server.db().selectFrom('projects').select('id').where('name', '=', 'Too many').execute()).toEqual([]);
  expect((await server.owner.rest('GET', '/projects')).status).toBe(200);
});
