import { beforeAll, describe, expect, test, vi } from 'vitest';
import { callerAt, noRateLimit, publishBackend } from '../../support/app-backend.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion(noRateLimit);

const insiders = ['visitor', 'owner', 'another user', 'admin'];
const outsiders = ["another app's user", 'a preview user'];

/** Who passes each rule on a record that "owner" made. Whoever creates a record is its owner. */
const passing = {
  anyone: insiders,
  'signed-in': ['owner', 'another user', 'admin'],
  owner: ['owner', 'admin'],
  admin: ['admin'],
  nobody: [],
};
const passes = (rule, action, who) =>
  passing[rule === 'owner' && action === 'create' ? 'signed-in' : rule].includes(who);

const rules = Object.keys(passing);
const actions = ['read', 'create', 'update', 'delete'];
const table = rules.flatMap((rule) => [...insiders, ...outsiders].map((who) => [rule, who]));

/** A collection for each rule and action, whose other actions are open to anyone. */
const nameOf = (action, rule) => `${action}_${rule.replace('-', '_')}`;
const open = Object.fromEntries(actions.map((action) => [action, 'anyone']));
const fields = { title: { type: 'text' }, photo: { type: 'file' } };
const collections = Object.fromEntries(
  actions.flatMap((action) =>
    rules.map((rule) => [nameOf(action, rule), { fields, access: { ...open, [action]: rule } }]),
  ),
);

const photo = (content) => ({ photo: new File([content], 'photo.png', { type: 'image/png' }) });
const contentOf = async ({ photo }) => (await server.visit(photo.url)).text;

let app;
let other;
let callers;

beforeAll(async () => {
  app = await publishBackend(server.owner, { collections });
  other = await publishBackend(server.owner, { collections }, 'Other app');
  // The outsiders are admins at home, under the email of the records' owner.
  const outsider = async ({ project }, stage, visitor) => {
    const { token } = await visitor.signUp('owner@example.com');
    await project.call('update_app_user', { email: 'owner@example.com', stage, role: 'admin' });
    return callerAt(app.live.address, token);
  };
  callers = {
    visitor: app.live,
    owner: await app.live.signUp('owner@example.com'),
    'another user': await app.live.signUp('another@example.com'),
    admin: await app.admin(),
    "another app's user": await outsider(other, 'live', other.live),
    'a preview user': await outsider(app, 'preview', app.preview),
  };
});

/** 401 where signing in here could help. */
const refusalOf = (rule, who) => (outsiders.includes(who) || (who === 'visitor' && rule !== 'nobody') ? 401 : 403);

describe.each(table)('the rule %s, for %s', (rule, who) => {
  test('read: a record, its list and its file', async () => {
    const name = nameOf('read', rule);
    const made = await callers.owner.create(name, { title: 'secret' }, photo('secret picture'));
    const one = await callers[who].request('GET', `data/${name}/${made.id}`);
    const list = await callers[who].request('GET', `data/${name}?total=true`);
    if (passes(rule, 'read', who)) {
      expect(one.json.record.title).toBe('secret');
      expect(list.json.records).toContainEqual(one.json.record);
      expect(await contentOf(one.json.record)).toBe('secret picture');
    } else {
      expect(one.status).toBe(outsiders.includes(who) ? 401 : 404);
      expect(one.text + list.text).not.toContain('secret');
      expect(list.json.total ?? 0).toBe(0);
    }
    // The link that a create returns is worth no more than its caller's right to read.
    expect((await server.visit(made.photo.url)).status).toBe(passes(rule, 'read', 'owner') ? 200 : 404);
    const { pathname } = new URL(made.photo.url);
    for (const { address } of [other.live, app.preview]) {
      expect((await server.visit(new URL(pathname, address))).status).toBe(404);
    }
  });

  test('create, with a file', async () => {
    const name = nameOf('create', rule);
    const answer = await callers[who].request('POST', `data/${name}`, { title: who }, photo(who));
    const { records } = (await app.live.request('GET', `data/${name}?title=${encodeURIComponent(who)}`)).json;
    const allowed = passes(rule, 'create', who);
    expect(answer.status).toBe(allowed ? 201 : refusalOf(rule, who));
    expect(await Promise.all(records.map(contentOf))).toEqual(allowed ? [who] : []);
    if (allowed) expect(records[0].owner).toBe(callers[who].user?.id ?? null);
  });

  test('update, with a file', async () => {
    const name = nameOf('update', rule);
    const { id } = await callers.owner.create(name, { title: 'old' }, photo('old'));
    const answer = await callers[who].request(
      'PATCH',
      `data/${name}/${id}`,
      { title: 'new', owner: null },
      photo('new'),
    );
    const after = await app.live.read(name, id);
    const expected = passes(rule, 'update', who) ? [200, 'new', 'new'] : [refusalOf(rule, who), 'old', 'old'];
    expect([answer.status, after.title, await contentOf(after)]).toEqual(expected);
    expect(after.owner).toBe(callers.owner.user.id);
  });

  test('delete, and the file with it', async () => {
    const name = nameOf('delete', rule);
    const made = await callers.owner.create(name, {}, photo('kept'));
    const answers = [
      await callers[who].request('DELETE', `data/${name}/${made.id}`),
      await app.live.request('GET', `data/${name}/${made.id}`),
      await server.visit(made.photo.url),
    ];
    const expected = passes(rule, 'delete', who) ? [200, 404, 404] : [refusalOf(rule, who), 200, 200];
    expect(answers.map(({ status }) => status)).toEqual(expected);
  });

  test('live events of a create, an update and a delete', async () => {
    const name = nameOf('read', rule);
    const stream = await callers[who].follow(name);
    const witness = rule === 'nobody' ? undefined : await callers.admin.follow(name);
    const seen = (count) => witness && vi.waitFor(() => expect(witness.changes).toHaveLength(count), { interval: 5 });
    const change = (one) => app.project.call('change_records', { collection: name, stage: 'live', changes: [one] });
    for (const elsewhere of [other.live, app.preview]) await elsewhere.create(name, { title: 'elsewhere' });
    const { id } = await callers.owner.create(name, { title: 'first' }, photo('first'));
    await seen(1);
    await change({ id, update: { title: 'second' } });
    await seen(2);
    await change({ id, delete: true });
    await seen(3);
    // Ending the streams from the server's side shows that nothing more was on its way.
    await app.project.call('unpublish_project');
    await Promise.all([stream.ended, witness?.ended]);
    await app.project.call('publish_project');

    const all = [
      ['create', id, 'first'],
      ['update', id, 'second'],
      ['delete', id, undefined],
    ];
    const got = stream.changes.map(({ action, id, record }) => [action, id, record?.title]);
    expect(got).toEqual(passes(rule, 'read', who) ? all : []);
    if (outsiders.includes(who)) expect(stream.status).toBe(401);
  });
});

test.each(['owner', 'admin', 'nobody'])('a write does not show a record that the read rule %s hides', async (rule) => {
  const name = nameOf('read', rule);
  const { id } = await callers.owner.create(name, { title: 'secret' });
  for (const [method, body] of [['PATCH', {}], ['DELETE']]) {
    const answer = await callers['another user'].request(method, `data/${name}/${id}`, body);
    expect([answer.status, answer.text.includes('secret')]).toEqual([404, false]);
  }
});
