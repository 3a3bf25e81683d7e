import { beforeAll, describe, expect, test } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { useSetherion } from '../../support/server.js';
import { scriptedEdits } from '../mcp/scripted-edits.js';

const server = useSetherion({ model: true });
let base;
beforeAll(async () => {
  base = `/projects/${(await server.owner.project('Café & bar')).id}`;
});

const rest = (method, path, ...more) => server.owner.rest(method, path.replace('{P}', base), ...more);

function expectRefusal(response, status, code, sentence) {
  expect(response.json).toEqual({ ok: false, code, error: expect.stringMatching(sentence) });
  expect([response.status, response.headers['content-type']]).toEqual([status, 'application/json']);
}

test.each([undefined, 'Bearer sth_wrong', 'Bearer sto_token'])('the credential %s gets 401', async (authorization) => {
  const response = await server.visit('/api/v1/projects', { headers: authorization && { authorization } });
  expectRefusal(response, 401, 'unauthorized', /Authorization: Bearer sth_/);
  expect(response.headers['www-authenticate']).toBe('Bearer realm="Setherion"');
});

test.each([
  ['GET', '/nothing', undefined, 404, 'not_found', /openapi\.json/],
  ['GET', '{P}/nothing', undefined, 404, 'not_found', /openapi\.json/],
  ['GET', '/projects/%00%E0%A4%A', undefined, 404, 'not_found', /was not found/],
  ['GET', '{P}/files?version=9', undefined, 404, 'not_found', /no version 9/],
  ['GET', '{P}/file', undefined, 400, 'invalid_input', /path is missing/],
  ['GET', '/projects?offset=-1', undefined, 400, 'invalid_input', /offset must be a whole number/],
  ['GET', '/projects?limit=5', undefined, 400, 'invalid_input', /no argument "limit"/],
  ['GET', '/projects?offset=1&offset=2', undefined, 400, 'invalid_input', /"offset" is given twice/],
  ['PATCH', '{P}?name=A', { name: 'B' }, 400, 'invalid_input', /"name" is given twice/],
  ['PATCH', '{P}', { project_id: 'other', name: 'B' }, 400, 'invalid_input', /"project_id" is given twice/],
  ['POST', '/projects', '{"name":', 400, 'invalid_input', /not JSON/],
  ['POST', '/projects', 'name=Shop', 400, 'invalid_input', /not JSON/],
  ['POST', '/projects', '["Shop"]', 400, 'invalid_input', /not a JSON object/],
  ['POST', '/projects', 'null', 400, 'invalid_input', /not a JSON object/],
  ['POST', '/projects', undefined, 400, 'invalid_input', /name is missing/],
  ['POST', '{P}/edits', { instruction: 'Go' }, 400, 'invalid_input', /this takes project_id, prompt, model/],
  ['POST', '{P}/changes', { changes: [{ path: 'index.html', find: '§', replace: '' }] }, 422, 'change_refused', /html/],
])('%s %s with %j gets %i', async (method, path, body, status, code, sentence) => {
  expectRefusal(await rest(method, path, body), status, code, sentence);
});

test.each([
  ['PUT', '{P}', 'GET, PATCH, DELETE'],
  ['DELETE', '/projects', 'GET, POST'],
  ['GET', '{P}/publish', 'POST, DELETE'],
  ['HEAD', '{P}/publish', 'POST, DELETE'],
  ['POST', '/openapi.json', 'GET'],
])('%s %s gets 405, allowing %s', async (method, path, allow) => {
  const response = await rest(method, path);
  expect([response.status, response.headers.allow]).toEqual([405, allow]);
  if (method !== 'HEAD') expectRefusal(response, 405, 'method_not_allowed', allow);
});

test('a body over the limit gets 413 before it has been sent', async () => {
  const headers = { 'content-length': String(limits.requestBytes + 1), connection: 'close' };
  const response = await rest('POST', '/projects', '{', headers);
  expectRefusal(response, 413, 'too_large', /40 MB/);
});

test('a body with a byte-order mark and CRLF is read, and one in another encoding is refused', async () => {
  const body = '\uFEFF{\r\n  "name": "Crème"\r\n}\r\n';
  expect((await rest('POST', '/projects', body)).json.project.name).toBe('Crème');
  for (const bytes of [Buffer.from(body, 'utf16le'), Buffer.from(body.slice(1), 'latin1')]) {
    expectRefusal(await rest('POST', '/projects', bytes), 400, 'invalid_input', /UTF-8/);
  }
});

test('a query gives numbers where they are wanted, and keeps text as text', async () => {
  expect((await rest('GET', '{P}/files?version=1&offset=2')).json).toMatchObject({ ok: true, offset: 2 });
  expect((await rest('GET', '/projects?query=caf%C3%A9+%26')).json.projects).toMatchObject([{ name: 'Café & bar' }]);
  for (const query of ['123', 'true', 'null']) {
    expect((await rest('GET', `/projects?query=${query}`)).json).toMatchObject({ ok: true, total: 0 });
  }
});

test('an argument may be repeated with the same value, or as null', async () => {
  const { json } = await rest('PATCH', '{P}?knowledge=Blue', { project_id: base.split('/')[2], knowledge: null });
  expect(json.project.knowledge).toBe('Blue');
});

test('a closing slash and HEAD work, and no answer is cached or shared with other origins', async () => {
  const { status, headers, text } = await rest('HEAD', '/projects/', undefined, { origin: 'https://other.example' });
  expect([status, text, headers['cache-control']]).toEqual([200, '', 'no-store']);
  expect(headers['access-control-allow-origin']).toBeUndefined();
});

describe('an edit', () => {
  const hold = scriptedEdits(server);

  test('is 202 while it runs, holds other writes off with 409, and is 200 once done', async () => {
    const path = `/projects/${(await server.owner.project()).id}`;
    const { instruction, finish } = hold();
    const started = await rest('POST', `${path}/edits`, { prompt: instruction, wait: 0 });
    const { runId } = started.json;
    expect(started).toMatchObject({ status: 202, json: { ok: true, status: 'running' } });
    expect((await rest('GET', `${path}/edits/${runId}?wait=0.01`)).status).toBe(202);
    const write = (more) => rest('POST', `${path}/changes`, { changes: [{ path: 'a.md', content: 'a' }], ...more });
    expect(await write()).toMatchObject({ status: 409, json: { ok: false, code: 'edit_running', runId } });

    finish();
    const done = await rest('GET', `${path}/edits/${runId}?wait=50`);
    expect(done).toMatchObject({ status: 200, json: { ok: true, status: 'done', version: 2 } });
    expectRefusal(await write({ base_version: 1 }), 409, 'stale_version', /2/);
  });

  test('refuses an Idempotency-Key that is too long', async () => {
    const response = await rest('POST', '{P}/edits', { prompt: 'Go' }, { 'idempotency-key': 'k'.repeat(256) });
    expectRefusal(response, 400, 'invalid_input', /255/);
  });
});
