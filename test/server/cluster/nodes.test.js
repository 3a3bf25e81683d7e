import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { password } from '../../support/app-backend.js';
import { assistantWith, newAssistant, statusWith } from '../../support/oauth.js';
import { browserAt, cookieOf } from '../../support/person.js';
import { publishGuestBook, soon, textsIn, useNodes, visitorAt } from './support.js';

const rateLimit = 120;
const cluster = useNodes(2, { SETHERION_RATE_LIMIT: String(rateLimit) });

const inTurns = (times, attempt) =>
  Promise.all(Array.from({ length: times }, (_, index) => attempt(cluster.nodes[index % 2], index)));
const countOf = (responses, status) => responses.filter((response) => response.status === status).length;
const post = (node, path, body, headers) =>
  node.visit(path, { method: 'POST', body: JSON.stringify(body), headers: { origin: cluster.url, ...headers } });

test('nodes that start together make one sample and print one key', async () => {
  const { nodes } = cluster;
  expect(nodes.filter(({ key }) => key)).toHaveLength(1);
  for (const node of nodes) expect((await node.owner.call('list_projects')).total).toBe(1);
});

test('a node with no secret, or with another, is refused', async () => {
  expect(await cluster.run([], { SETHERION_SECRET: undefined })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs SETHERION_SECRET'),
  });
  await expect(cluster.add({ SETHERION_SECRET: 'quite another made-up secret' })).rejects.toThrow(
    'has another SETHERION_SECRET',
  );
});

test('a publish, a link and an unpublish hold on the other node', async () => {
  const [one, two] = cluster.nodes;
  const { project, url } = await publishGuestBook(one);
  expect((await two.visit(`${url}/edition.txt`)).status).toBe(404);
  await project.write({ 'public/edition.txt': 'Second' });
  await project.call('publish_project');
  await expect.poll(async () => (await two.visit(`${url}/edition.txt`)).text, soon).toBe('Second');

  const { downloadUrl } = await project.call('export_project');
  expect((await two.visit(downloadUrl)).status).toBe(200);

  await project.call('unpublish_project');
  await expect.poll(async () => (await two.visit(url)).status, soon).toBe(404);
});

test('changes to one project at the same moment all land, but not on a stale base', async () => {
  const { id } = await cluster.nodes[0].owner.project();
  const change = (more) => (node, index) =>
    node.owner.rest('POST', `/projects/${id}/changes`, { changes: [{ path: `${index}.md`, content: 'Hi' }], ...more });
  const versions = (await inTurns(6, change())).map(({ json }) => json.version);
  expect(versions.sort()).toEqual([2, 3, 4, 5, 6, 7]);
  const codes = (await inTurns(2, change({ base_version: 7 }))).map(({ json }) => json.code);
  expect(codes.sort()).toEqual(['stale_version', undefined]);
});

test('a seed is planted once, and live data arrives in order, however large the change', async () => {
  const [one, two] = cluster.nodes;
  const { project, url } = await publishGuestBook(one);
  const lists = await inTurns(4, (node) => visitorAt(node, url).request('GET', 'data/notes'));
  for (const { json } of lists) expect(json.records).toMatchObject([{ text: 'First' }]);

  const stream = await visitorAt(two, url).follow('notes');
  const texts = Array.from({ length: 200 }, (_, index) => `Note ${index}`);
  const changes = texts.map((text) => ({ create: { text } }));
  await project.call('change_records', { collection: 'notes', stage: 'live', changes });
  await expect.poll(() => textsIn(stream), soon).toEqual(texts);
  await project.call('unpublish_project');
  await stream.ended;
});

test('a session works on either node, and a revoked key on neither', async () => {
  const [one, two] = cluster.nodes;
  const [, token] = cluster.nodes
    .map(({ output }) => output.stdout)
    .join()
    .match(/link#(\w+)/);
  const signedIn = await post(one, '/api/session/link/use', { token, email: 'owner@example.com', password });
  const cookie = signedIn.headers['set-cookie'][0].split(';')[0];
  const { json } = await post(two, '/api/v1/keys', { name: 'Brief' }, { cookie });
  const statuses = async () =>
    (await inTurns(2, (node) => node.as(json.secret).rest('GET', '/projects'))).map(({ status }) => status);
  expect(await statuses()).toEqual([200, 200]);
  const { id } = await one.owner.project();
  const following = await fetch(`http://127.0.0.1:${two.port}/api/v1/projects/${id}/events`, {
    headers: { authorization: `Bearer ${json.secret}` },
  });
  expect(following.status).toBe(200);
  await one.visit(`/api/v1/keys/${json.key.id}`, { method: 'DELETE', headers: { cookie, origin: cluster.url } });
  expect(await statuses()).toEqual([401, 401]);
  // It ended before its first heartbeat, at which the key would have been checked anyway.
  expect((await following.text()).match(/: following/g)).toHaveLength(1);
});

test('a code or a refresh token sent to two nodes at once is spent once', async () => {
  const [one, two] = cluster.nodes.map(({ port, visit }) => ({ url: cluster.url, port, visit }));
  const email = 'grace@example.com';
  await cluster.run(['key', 'create', '--email', email]);
  const [, token] = (await cluster.run(['password-link', '--email', email])).stdout.match(/link#(\w+)/);
  const person = browserAt(two, cookieOf(await post(one, '/api/session/link/use', { token, password })));
  const assistant = await newAssistant(one);
  const atBoth = (attempt) => inTurns(6, (node) => attempt(assistantWith(node, assistant.client_id)));

  const { form } = await assistant.approve(person);
  const spent = await atBoth((there) => there.token(form));
  expect([countOf(spent, 200), countOf(spent, 400)]).toEqual([1, 5]);
  // The five others were replays, which end what the code gave.
  expect(await statusWith(two, spent.find(({ status }) => status === 200).json)).toBe(401);

  let tokens = await assistant.connect(person);
  for (const _ of [1, 2, 3]) {
    const answers = await atBoth((there) => there.refresh(tokens));
    const issued = new Set(answers.map(({ json }) => json.refresh_token));
    expect([countOf(answers, 200), issued.size, issued.has(tokens.refresh_token)]).toEqual([6, 1, false]);
    tokens = answers[0].json;
  }
  const statuses = () => Promise.all([one, two].map((node) => statusWith(node, tokens)));
  expect(await statuses()).toEqual([200, 200]);
  await assistant.revoke(tokens.refresh_token);
  expect(await statuses()).toEqual([401, 401]);
});

test('of simultaneous guesses on two nodes, five are checked', async () => {
  const responses = await inTurns(14, (node, index) =>
    post(node, '/api/session/sign-in', { email: 'ada@example.com', password: `guess ${index}` }),
  );
  expect([countOf(responses, 401), countOf(responses, 429)]).toEqual([5, 9]);
});

test("one node's requests count on the other, once", async () => {
  const key = (await cluster.run(['key', 'create', '--email', 'busy@example.com'])).stdout.trim();
  const burst = (node, length) => Promise.all(Array.from({ length }, () => node.as(key).rest('GET', '/projects')));
  const [one, two] = cluster.nodes;
  expect(countOf(await burst(one, rateLimit - 20), 200)).toBe(rateLimit - 20);
  // Asking whether the counts have arrived would change them.
  await sleep(1500);
  const responses = await burst(two, 30);
  expect([countOf(responses, 200), countOf(responses, 429)]).toEqual([20, 10]);
});
