import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { publishGuestBook, soon, startProxy, textsIn, useNodes, visitorAt } from './support.js';

const cluster = useNodes(1);

async function nodeBehindProxy() {
  const proxy = await startProxy(cluster.installation.env.SETHERION_DATABASE_URL);
  return { proxy, far: await cluster.add({ SETHERION_DATABASE_URL: proxy.url }), near: cluster.nodes[0] };
}

test('a node whose events go silent honours an unpublish, ends its streams, and hears again', async () => {
  const { proxy, far, near } = await nodeBehindProxy();
  const [kept, dropped] = [await publishGuestBook(near), await publishGuestBook(near)];
  const deaf = await visitorAt(far, kept.url).follow('notes');
  expect((await far.visit(dropped.url)).status).toBe(200);

  proxy.silenceEvents();
  await visitorAt(near, kept.url).create('notes', { text: 'Missed' });
  await dropped.project.call('unpublish_project');
  await sleep(1000);
  expect((await far.visit(dropped.url)).status).toBe(404);
  await deaf.ended;
  expect(deaf.changes).toEqual([]);

  await expect.poll(() => far.output.stdout + far.output.stderr, soon).toContain('carried again');
  const stream = await visitorAt(far, kept.url).follow('notes');
  await visitorAt(near, kept.url).create('notes', { text: 'Heard' });
  await expect.poll(() => textsIn(stream), soon).toEqual(['Heard']);
  await far.stop('SIGTERM');
}, 120_000);

test("when a node dies between a commit and its event, the other's followers are made to read again", async () => {
  const { proxy, far, near } = await nodeBehindProxy();
  const { url } = await publishGuestBook(near);
  const visitor = visitorAt(near, url);
  const stream = await visitor.follow('notes');
  await visitorAt(far, url).create('notes', { text: 'Told' });
  await expect.poll(() => textsIn(stream), soon).toEqual(['Told']);

  proxy.silenceEvents();
  await visitorAt(far, url).create('notes', { text: 'Untold' });
  await far.stop('SIGKILL');
  await stream.ended;
  expect(textsIn(stream)).toEqual(['Told']);
  expect((await visitor.request('GET', 'data/notes')).text).toContain('Untold');
}, 120_000);
