import { expect, onTestFinished, test } from 'vitest';
import { pausedEdit } from '../../support/edits.js';
import { signInOwner } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });

async function follow(path, key = server.owner.key) {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${server.url}/api/v1${path}`, { headers, signal: leaving.signal });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  const pieces = [];
  const text = () => pieces.join('');
  const ended = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (piece) => void pieces.push(piece) }))
    .then(
      () => 'ended',
      () => 'cut off',
    );
  const events = () =>
    [...text().matchAll(/^event: (.+)\ndata: (.+)\n\n/gm)].map(([, type, data]) => ({ type, ...JSON.parse(data) }));
  let read = 0;
  async function next() {
    await expect.poll(() => events().length, { timeout: 15_000 }).toBeGreaterThan(read);
    return events()[read++];
  }
  return { ended, next, text };
}

test("an app's stream tells of versions, edits, publishing and records, and ends with the app", async () => {
  const app = await server.owner.project();
  const { next, ended } = await follow(`/projects/${app.id}/events`);
  expect(await next()).toEqual({
    type: 'project',
    projectId: app.id,
    version: 1,
    publishedVersion: null,
    lastRunId: null,
  });
  await server.owner.project('Another');
  await app.write({ 'backend.json': '{"collections":{"notes":{"fields":{"title":{"type":"text"}}}}}' });
  expect(await next()).toMatchObject({ projectId: app.id, version: 2 });
  await app.call('publish_project');
  expect(await next()).toMatchObject({ publishedVersion: 2 });
  await app.call('change_records', { collection: 'notes', changes: [{ create: { title: 'Tea' } }] });
  expect(await next()).toEqual({ type: 'records', stage: 'live', collection: 'notes' });
  const pause = pausedEdit(server.model, 'Hi');
  const { runId } = await app.call('edit_project', { instruction: 'Hi', wait: 0 });
  expect(await next()).toMatchObject({ lastRunId: runId });
  await pause.reached;
  await app.call('cancel_edit');
  expect(await next()).toMatchObject({ version: 2, lastRunId: runId });
  await app.call('delete_project');
  expect(await ended).toBe('ended');
});

test("an account's stream tells of its own apps only", async () => {
  const account = await server.newAccount();
  const { next } = await follow('/events', account.key);
  expect(await next()).toEqual({ type: 'project' });
  const other = await server.owner.project();
  expect((await account.rest('GET', `/projects/${other.id}/events`)).status).toBe(404);
  expect((await server.visit('/api/v1/events')).status).toBe(401);
  const app = await account.project();
  expect(await next()).toMatchObject({ projectId: app.id });
  await app.call('delete_project');
  expect(await next()).toMatchObject({ projectId: app.id });
  await account.rest('POST', `/trash/${app.id}/restore`, {});
  expect(await next()).toMatchObject({ projectId: app.id });
});

test('streams end when their key is revoked, and the others at shutdown', async () => {
  const owner = await signInOwner(server);
  const { key, secret } = (await owner.rest('POST', '/keys', { name: 'Watcher', read_only: true })).json;
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Hi');
  await app.call('edit_project', { instruction: 'Hi', wait: 0 });
  await pause.reached;
  const paths = ['/events', `/projects/${app.id}/events`, `/projects/${app.id}/edits/latest/events`];
  const kept = await Promise.all(paths.map((path) => follow(path)));
  const revoked = await Promise.all(paths.map((path) => follow(path, secret)));
  const endings = (streams) => Promise.all(streams.map(({ ended }) => ended));

  await owner.rest('DELETE', `/keys/${key.id}`);
  expect(await endings(revoked)).toEqual(['ended', 'ended', 'ended']);
  await expect.poll(kept[1].text, { timeout: 20_000 }).toMatch(/event: project.*: following/s);
  expect(await Promise.race([...kept.map(({ ended }) => ended), 'open'])).toBe('open');
  await server.restart();
  expect(await endings(kept)).toEqual(['ended', 'ended', 'ended']);
}, 60_000);

test('the streams are in the OpenAPI document', async () => {
  const { paths } = (await server.visit('/api/v1/openapi.json')).json;
  const streams = Object.values(paths).filter(({ get }) => get?.responses[200].content['text/event-stream']);
  expect(streams.map(({ get }) => get.operationId)).toEqual(['follow_edit', 'follow_project', 'follow_projects']);
});
