import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { held } from '../../support/edits.js';
import { send } from '../../support/http.js';
import { startModel } from '../../support/model/server.js';
import { commandLine } from '../../support/process.js';

test('on SIGTERM a node says that it is not ready, lets go of its edits, and finishes its answers', async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const node = await (await commandLine({ env: { ...model.env, SETHERION_DRAIN_SECONDS: '3' } })).serve();
  const { url, port, key } = node;
  const app = await node.as(key).project();
  const pause = held({ text: 'Never sent.' });
  model.script(pause.reply);
  const waiting = app.call('edit_project', { instruction: 'Say open.' });
  const asked = await pause.reached;
  const headers = { host: new URL(url).host, authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const slow = request({ host: '127.0.0.1', port, method: 'POST', path: '/api/v1/projects', headers });
  slow.write('{"name":');
  const readiness = async () => (await send(`${url}/readyz`, { port })).status;
  await expect.poll(readiness, { timeout: 20_000 }).toBe(200);

  const ended = node.stop('SIGTERM');
  await expect.poll(readiness, { timeout: 20_000 }).toBe(503);
  expect(await waiting).toMatchObject({ status: 'running' });
  expect(asked.aborted).toBe(true);
  const [answer] = await once(slow.end('"Late"}'), 'response');
  expect(await json(answer)).toMatchObject({ project: { name: 'Late' } });
  expect(await ended).toMatchObject({ code: 0 });
}, 120_000);
