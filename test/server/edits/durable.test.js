import { expect, onTestFinished, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { eventsIn, headingEdit, held, pausedEdit, writing } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { commandLine } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });
const usage = { input: 100, output: 10 };
const eventsPath = (app, runId = 'latest') => `/projects/${app.id}/edits/${runId}/events`;
const follow = (app, after) =>
  server.owner.rest('GET', eventsPath(app), undefined, after && { 'last-event-id': after });

test('after SIGKILL and SIGTERM the edit goes on from its last step, and lands one version', async () => {
  const model = await startModel();
  onTestFinished(() => model.close());
  const setherion = await commandLine({ env: model.env });
  let running = await setherion.serve();
  const { key } = running;
  const app = await running.as(key).project();
  const call = (tool, args) => running.as(key).call(tool, { project_id: app.id, ...args });
  const changes = [
    { path: 'notes.md', content: 'Café\r\n' },
    { path: 'src/pages/NotFound.tsx', delete: true },
    { path: 'src/App.tsx', content: appSaying('Open') },
  ];
  const [second, third] = [held({}), held({})];
  model.script(
    { calls: [{ name: 'change_files', input: { changes } }], usage },
    second.reply,
    { ...writing('more.md', 'More'), usage },
    third.reply,
    { text: 'Done.', usage },
  );
  await call('edit_project', { instruction: 'Say open.', wait: 0 });
  for (const [pause, signal] of [
    [second, 'SIGKILL'],
    [third, 'SIGTERM'],
  ]) {
    await pause.reached;
    await running.stop(signal);
    running = await setherion.serve();
  }

  expect(await call('edit_status', { wait: 50 })).toMatchObject({
    version: 2,
    changedFiles: ['more.md', 'notes.md', 'src/App.tsx', 'src/pages/NotFound.tsx'],
    usage: { modelCalls: 3, inputTokens: 300, outputTokens: 30 },
  });
  expect(model.requests.map(({ toolResults }) => toolResults.length)).toEqual([0, 1, 1, 2, 2]);
  expect(model.requests[2].body).toEqual(model.requests[1].body);
  expect((await call('read_file', { path: 'notes.md' })).content).toBe('Café\r\n');
  expect((await call('list_versions')).total).toBe(2);
  const events = eventsIn((await running.as(key).rest('GET', eventsPath(app))).text);
  expect(events.filter(({ type }) => type === 'files')).toHaveLength(2);
}, 120_000);

async function editing() {
  const app = await server.owner.project();
  const pause = pausedEdit(server.model, 'Open');
  const { runId } = await app.call('edit_project', { instruction: 'Say open.', wait: 0 });
  await pause.reached;
  const checkpoints = () => server.db().selectFrom('runCheckpoints').selectAll().where('runId', '=', runId).execute();
  return { app, runId, checkpoints, release: pause.release };
}

test('a checkpoint goes when its run lands or is cancelled, and the usage stays', async () => {
  const landed = await editing();
  expect(await landed.checkpoints()).toHaveLength(1);
  landed.release();
  await landed.app.call('edit_status', { wait: 50 });
  const cancelled = await editing();
  await cancelled.app.call('cancel_edit');
  expect([await landed.checkpoints(), await cancelled.checkpoints()]).toEqual([[], []]);
  const { json } = await server.owner.rest('GET', `/projects/${cancelled.app.id}/edits/latest`);
  expect(json).toMatchObject({ code: 'edit_cancelled', usage: { modelCalls: 1 } });
});

test('an attempt that has been taken over writes nothing', async () => {
  const { app, runId, checkpoints, release } = await editing();
  const before = await checkpoints();
  await server.db().updateTable('runs').set({ attempt: 2 }).where('id', '=', runId).execute();
  const waiting = app.call('edit_status', { wait: 1 });
  release();
  expect(await waiting).toMatchObject({ status: 'running' });
  expect(await checkpoints()).toEqual(before);
  expect((await app.call('list_versions')).total).toBe(1);
  await app.call('cancel_edit');
});

test('the cap on time counts work, and not the time that the server was down', async () => {
  const idle = await editing();
  const busy = await editing();
  const aDayAgo = { startedAt: Date.now() - 86_400_000 };
  await server.db().updateTable('runs').set(aDayAgo).where('id', '=', idle.runId).execute();
  const [{ content }] = await busy.checkpoints();
  const worked = { content: content.replace(/"workedMs":\d+/, '"workedMs":900000') };
  await server.db().updateTable('runCheckpoints').set(worked).where('runId', '=', busy.runId).execute();
  server.model.script(...Array(2).fill({ text: 'Done.', delayMs: 50 }));
  await server.restart();
  expect(await idle.app.call('edit_status', { wait: 50 })).toMatchObject({ version: 2 });
  expect(await busy.app.refused('edit_status', { wait: 50 })).toContain('after 900 seconds');
});

test('events come as they happen, and can be rejoined after any of them, also after a restart', async () => {
  const app = await server.owner.project();
  const [change, summary] = headingEdit('Open');
  const pause = held(summary);
  server.model.script({ ...change, text: 'On it,\r\n\r\ndata: café' }, pause.reply);
  await app.call('edit_project', { instruction: 'Say open.', wait: 0 });
  const response = await fetch(`${server.url}/api/v1${eventsPath(app)}`, {
    headers: { authorization: `Bearer ${server.owner.key}` },
  });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  let text = '';
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (text.includes('event: files')) pause.release();
  }

  const events = eventsIn(text);
  const dataOf = (wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);
  expect(dataOf('text').reduce((all, { text }) => all + text, '')).toBe(`On it,\r\n\r\ndata: café${summary.text}`);
  expect(dataOf('step')).toMatchObject([{ step: 1 }, { step: 2 }]);
  expect(dataOf('files')).toEqual([{ paths: ['src/App.tsx'] }]);
  expect(dataOf('checks')).toMatchObject([{ build: 'passed', problems: [] }]);
  expect(events.at(-1)).toEqual({ id: 'done', type: 'done', data: await app.call('edit_status') });

  await server.restart();
  for (const [index, { id }] of events.entries()) {
    expect(eventsIn((await follow(app, id)).text)).toEqual(events.slice(index + 1));
  }
  expect((await follow(app, 'done')).status).toBe(204);
});

test("a run's events are its account's alone, are documented, and end when it is cancelled", async () => {
  const { app, runId } = await editing();
  const following = follow(app);
  expect((await server.visit(`/api/v1${eventsPath(app)}`)).status).toBe(401);
  expect((await (await server.newAccount()).rest('GET', eventsPath(app, runId))).status).toBe(404);
  expect((await server.owner.rest('POST', eventsPath(app))).status).toBe(405);
  expect((await follow(app, 'x')).json.error).toContain('Last-Event-ID');
  const { paths } = (await server.visit('/api/v1/openapi.json')).json;
  expect(paths['/projects/{project_id}/edits/{run_id}/events'].get.operationId).toBe('follow_edit');
  await app.call('cancel_edit');
  expect(eventsIn((await following).text).at(-1).data).toMatchObject({ ok: false, code: 'edit_cancelled' });
});
