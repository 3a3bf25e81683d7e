import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { eventsIn, headingEdit, held } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { startNodes } from '../../support/nodes.js';
import { soon } from './support.js';

/** `events` gives those that have arrived so far. */
async function follow({ port, owner }, projectId) {
  const path = `/api/v1/projects/${projectId}/edits/latest/events`;
  const headers = { authorization: `Bearer ${owner.key}` };
  const [stream] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
  let text = '';
  stream.setEncoding('utf8').on('data', (part) => {
    text += part;
  });
  return { events: () => eventsIn(text), ended: once(stream, 'end') };
}

test('another node streams an edit as it goes, and cancels it for both', async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const cluster = await startNodes(1, { env: model.env });
  const [working] = cluster.nodes;
  const app = await working.owner.project();
  const [change, summary] = headingEdit('Open').map(held);
  model.script(change.reply, summary.reply);
  await app.call('edit_project', { instruction: 'Say open.', wait: 0 });
  await change.reached;

  const other = await cluster.add();
  const [here, there] = [await follow(working, app.id), await follow(other, app.id)];
  const types = () => there.events().map(({ type }) => type);
  expect(types()).not.toContain('files');
  change.release();
  const asked = await summary.reached;
  await expect.poll(types, soon).toContain('files');

  expect(await other.owner.call('cancel_edit', { project_id: app.id })).toMatchObject({ cancelled: true });
  summary.release();
  await Promise.all([here.ended, there.ended]);
  expect(there.events().at(-1)).toMatchObject({ type: 'done', data: { code: 'edit_cancelled' } });
  expect(there.events()).toEqual(here.events());
  expect(await app.write({ 'a.md': 'A' })).toMatchObject({ version: 2 });
  expect((await app.call('read_file', { path: 'src/App.tsx' })).content).not.toContain('Open');
  expect(model.requests.at(-1)).toBe(asked);
}, 180_000);
