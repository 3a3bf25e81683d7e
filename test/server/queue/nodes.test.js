import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventsIn, held, pausedEdit } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { startNodes } from '../../support/nodes.js';
import { soon, startProxy } from '../cluster/support.js';

vi.setConfig({ testTimeout: 240_000 });

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** One node in the middle of an edit, and a second that started after it. */
async function editing() {
  const model = await startModel();
  onTestFinished(model.close);
  const cluster = await startNodes(0, { env: model.env });
  const databaseUrl = cluster.installation.env.SETHERION_DATABASE_URL;
  const proxy = await startProxy(databaseUrl);
  const first = await cluster.add({ SETHERION_DATABASE_URL: proxy.url });
  const { id, call } = await first.owner.project();
  const pause = pausedEdit(model, 'Open');
  await call('edit_project', { instruction: 'Say open.', wait: 0 });
  const asked = await pause.reached;
  const second = await cluster.add({ SETHERION_DATABASE_URL: proxy.url });
  const database = await connect(databaseUrl);
  const there = (tool, args) => second.owner.call(tool, { project_id: id, ...args });
  return {
    ...{ model, proxy, first, pause, asked, database, databaseUrl, there },
    /** Resolves once the stream is open, and `events` once it has ended. */
    async follow() {
      const headers = { host: new URL(cluster.url).host, authorization: `Bearer ${second.owner.key}` };
      const path = `/api/v1/projects/${id}/edits/latest/events`;
      const [stream] = await once(get({ host: '127.0.0.1', port: second.port, path, headers }), 'response');
      return { events: text(stream).then(eventsIn) };
    },
    attemptsUsed: async () => (await database.query('select "attemptsUsed" from runs')).rows[0].attemptsUsed,
    async expectLanded(summary) {
      expect(await there('edit_status', { wait: 50 })).toMatchObject({ version: 2, summary });
      expect((await there('list_versions')).total).toBe(2);
    },
  };
}

test('a node that starts leaves a live edit alone, and can cancel it', async () => {
  const { model, asked, database, there, attemptsUsed } = await editing();
  // Longer than a job lasts unless it is renewed.
  expect(await there('edit_status', { wait: 20 })).toMatchObject({ status: 'running' });
  expect([model.requests.length, await attemptsUsed(), asked.aborted]).toEqual([2, 1, false]);
  expect(await there('cancel_edit')).toMatchObject({ cancelled: true });
  await expect.poll(() => asked.aborted, soon).toBe(true);
  await expect.poll(async () => (await database.query('select id from pgboss.job')).rows, soon).toEqual([]);
});

test.for([
  ['SIGKILL', 2],
  ['SIGTERM', 1],
])('after %s another node finishes the edit, and a stream there goes on to its end', async ([signal, attempts]) => {
  const { model, first, follow, expectLanded, attemptsUsed } = await editing();
  const { events } = await follow();
  model.script({ text: 'Taken over.' });
  await first.stop(signal);
  await expectLanded('Taken over.');
  expect((await events).at(-1)).toMatchObject({ type: 'done', data: { version: 2 } });
  expect([model.requests.length, await attemptsUsed()]).toEqual([3, attempts]);
});

test("a node frozen while it holds the run's lock loses the edit, and writes nothing when it wakes", async () => {
  const { model, first, pause, database, databaseUrl, follow, expectLanded } = await editing();
  const blocker = await connect(databaseUrl);
  await blocker.query('begin; select from runs for update');
  pause.release();
  const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await expect.poll(async () => (await database.query(blocked)).rowCount, soon).toBe(1);
  const next = held({ text: 'Taken over.' });
  model.script(next.reply);
  first.child.kill('SIGSTOP');
  await blocker.query('commit');

  await next.reached;
  first.child.kill('SIGCONT');
  await expect.poll(async () => (await first.visit('/readyz')).status, soon).toBe(200);
  expect(await first.stop('SIGTERM')).toMatchObject({ code: 0 });
  next.release();
  await expectLanded('Taken over.');
  expect(JSON.stringify(await (await follow()).events)).not.toContain('The heading now says');
  expect(model.requests).toHaveLength(3);
});

test('a node frozen halfway through a statement does not keep its locks', async () => {
  const { databaseUrl, there } = await editing();
  const frozen = await connect(`${databaseUrl}?application_name=setherion%20node`);
  frozen.on('error', () => {});
  await frozen.query('begin; select from runs for update');
  // The statement's values, which would come next, never do.
  frozen.connection.parse({ text: 'select $1::text' });
  expect(await there('cancel_edit')).toMatchObject({ cancelled: true });
});

test('an edit outlasts a database that goes away under it, and so does a stream', async () => {
  const { model, proxy, first, pause, follow, expectLanded, attemptsUsed } = await editing();
  const { events } = await follow();
  model.script({ text: 'Went on.' });
  const mend = proxy.cut();
  pause.release();
  await expect.poll(() => first.output.stdout + first.output.stderr, soon).toContain('could not record where');
  mend();
  await expectLanded('Went on.');
  expect((await events).at(-1)).toMatchObject({ type: 'done', data: { version: 2 } });
  expect(await attemptsUsed()).toBe(1);
});
