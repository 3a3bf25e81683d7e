import { expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { headingEdit, held, pausedEdit } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });
const instruction = 'Say that we are open.';
const post = (app, body, headers) => server.owner.rest('POST', `/projects/${app.id}/edits`, body, headers);
const versionCount = async (app) => (await app.call('list_versions')).total;

/** A new project in the middle of an edit. */
async function editing() {
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Open');
  const run = await app.call('edit_project', { instruction, wait: 0 });
  return { app, run, runId: run.runId, request: await pause.reached, release: pause.release };
}

test('an edit that outlasts the wait is handed over to edit_status, and its draft is private', async () => {
  const { app, run, runId, release } = await editing();
  expect(run).toEqual({
    ok: true,
    status: 'running',
    runId,
    projectId: app.id,
    message: expect.stringContaining('edit_status'),
  });
  expect(await app.call('edit_status', { run_id: runId, wait: 0.05 })).toEqual(run);
  expect((await app.call('read_file', { path: 'src/App.tsx' })).content).not.toBe(appSaying('Open'));
  release();
  expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ runId, status: 'done', version: 2 });
});

test.for(['application/json', 'text/event-stream'])('an edit goes on when a caller of %s leaves', async (accept) => {
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Open');
  const caller = new AbortController();
  const params = { name: 'edit_project', arguments: { project_id: app.id, instruction } };
  const answer = fetch(`${server.url}/api/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.owner.key}`, accept },
    body: JSON.stringify({ jsonrpc: '2.0', id: 7, method: 'tools/call', params }),
    signal: caller.signal,
  }).then((response) => response.text());
  await pause.reached;
  caller.abort();
  await expect(answer).rejects.toThrow(/abort/);
  await server.owner.mcp({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 7 } });

  expect(await app.call('edit_status')).toMatchObject({ status: 'running' });
  pause.release();
  expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ status: 'done', version: 2 });
});

test('the same instruction joins the running edit, also when sent at the same moment', async () => {
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Open');
  const send = (text, wait) => app.call('edit_project', { instruction: text, wait });
  const waiting = send(instruction, 50);
  const runs = await Promise.all([send(instruction, 0), send(instruction, 0), send(` ${instruction}\n`, 0)]);
  await pause.reached;
  pause.release();
  const done = await waiting;
  expect(runs.map(({ runId }) => runId)).toEqual(Array(3).fill(done.runId));
  expect(await versionCount(app)).toBe(2);
});

test('any other write is refused with the runId, while other projects stay free', async () => {
  const { app, runId, release } = await editing();
  for (const [tool, args] of [
    ['edit_project', { instruction: 'Something else.' }],
    ['change_files', { changes: [{ path: 'a.md', content: 'A' }] }],
    ['restore_version', { version: 1 }],
    ['delete_project'],
  ]) {
    expect(await app.refused(tool, args), tool).toContain(runId);
  }
  const overRest = await post(app, { prompt: 'Something else.' });
  expect([overRest.status, overRest.json]).toMatchObject([409, { ok: false, code: 'edit_running', runId }]);
  expect(await (await server.owner.project()).write({ 'a.md': 'A' })).toMatchObject({ version: 2 });
  release();
  expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ version: 2, changedFiles: ['src/App.tsx'] });
});

test("cancelling aborts the model's request, answers those who wait and keeps nothing", async () => {
  const { app, runId, request } = await editing();
  const waiting = app.refused('edit_status', { wait: 50 });
  expect(await app.call('cancel_edit', { run_id: runId })).toMatchObject({ ok: true, cancelled: true });
  expect(await waiting).toMatch(/^The edit is done and was cancelled/);
  await expect.poll(() => request.aborted).toBe(true);
  expect(await app.call('cancel_edit')).toMatchObject({ ok: true, cancelled: false });
  expect(await app.write({ 'a.md': 'A' })).toMatchObject({ version: 2 });
});

test("a run is not found through another project's address", async () => {
  const { app, runId } = await editing();
  const other = await server.owner.project();
  expect(await other.refused('cancel_edit', { run_id: runId })).toContain('not found');
  expect(await other.refused('edit_status', { run_id: runId })).toContain('not found');
  expect(await app.call('cancel_edit')).toMatchObject({ cancelled: true });
});

test('REST answers 202 while it runs, and 200 once it is done, well or badly', async () => {
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Open');
  const started = await post(app, { prompt: instruction, wait: 0 });
  const follow = (wait) => server.owner.rest('GET', `/projects/${app.id}/edits/${started.json.runId}?wait=${wait}`);
  expect([started.status, (await follow(0)).status]).toEqual([202, 202]);
  pause.release();
  expect(await follow(50)).toMatchObject({ status: 200, json: { ok: true, status: 'done', version: 2 } });

  server.model.script({ status: 401 });
  expect(await post(app, { prompt: 'More.' })).toMatchObject({
    status: 200,
    json: { ok: false, status: 'done', error: expect.stringMatching(/^The edit is done and/) },
  });
  expect(await post(app, { prompt: 'More.', model: 'unheard-of' })).toMatchObject({
    status: 400,
    json: { error: expect.stringContaining(server.model.env.SETHERION_MODEL) },
  });
});

test('an Idempotency-Key gives the first result again, for its own prompt and project only', async () => {
  const [app, other] = [await server.owner.project(), await server.owner.project()];
  const key = { 'idempotency-key': 'order-17' };
  server.model.script(...headingEdit('Open'), ...headingEdit('Also open'));
  const first = await post(app, { prompt: instruction }, key);
  await app.write({ 'a.md': 'A' });

  expect((await post(app, { prompt: instruction }, key)).json).toEqual(first.json);
  expect(await post(app, { prompt: 'Another.' }, key)).toMatchObject({ status: 409, json: { code: 'conflict' } });
  expect(await versionCount(app)).toBe(3);
  expect((await post(other, { prompt: instruction }, key)).json).toMatchObject({ projectId: other.id, version: 2 });
});

/** A project whose edit took `took` seconds and ended `ago` seconds ago. */
async function edited({ took, ago }) {
  const app = await server.owner.project();
  server.model.script(...headingEdit('Open'));
  const run = await app.call('edit_project', { instruction });
  const finishedAt = Date.now() - ago * 1000;
  const times = { finishedAt, startedAt: finishedAt - took * 1000 };
  await server.db().updateTable('runs').set(times).where('id', '=', run.runId).execute();
  server.model.script(...headingEdit('Open again'));
  return { app, run };
}

test('over MCP, a long edit that is sent again gets its first result, even after a question', async () => {
  const { app, run } = await edited({ took: 51, ago: 540 });
  const replay = { ...run, replayed: true, message: expect.stringContaining('reword') };
  expect(await app.call('edit_project', { instruction })).toEqual(replay);
  server.model.script({ text: 'Yes.' });
  await app.call('edit_project', { instruction: 'Did that work?' });
  expect(await app.call('edit_project', { instruction })).toEqual(replay);
  expect(await versionCount(app)).toBe(2);
});

const again = (app) => app.call('edit_project', { instruction });

test.for([
  ['it was quick', { took: 49, ago: 1 }, again],
  ['it is old', { took: 60, ago: 601 }, again],
  ['a newer version exists', { took: 60, ago: 1 }, (app) => app.write({ 'a.md': 'A' }).then(() => again(app))],
  ['it is reworded', { took: 60, ago: 1 }, (app) => app.call('edit_project', { instruction: `${instruction} Again.` })],
  ['it comes over REST', { took: 60, ago: 1 }, async (app) => (await post(app, { prompt: instruction })).json],
])('an edit is applied again when %s', async ([, times, send]) => {
  const { app, run } = await edited(times);
  const second = await send(app);
  expect(second.replayed).toBeUndefined();
  expect(second.version).toBeGreaterThan(run.version);
  expect(second.summary).toContain('Open again');
});

test('a restart takes an unfinished edit up again, and it lands one version', async () => {
  const { app, runId } = await editing();
  server.model.script(...headingEdit('Open after all'));
  await server.restart();
  expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ runId, status: 'done', version: 2 });
  expect((await app.call('read_file', { path: 'src/App.tsx' })).content).toBe(appSaying('Open after all'));
  expect(await versionCount(app)).toBe(2);
});

test('orderly restarts use up no attempt', async () => {
  const { app } = await editing();
  for (let restarts = 0; restarts < 3; restarts++) {
    const attempt = held({ text: 'Never sent.' });
    server.model.script(attempt.reply);
    await server.restart();
    await attempt.reached;
  }
  server.model.script({ text: 'Done.' });
  await server.restart();
  expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ status: 'done', version: 2 });
});
