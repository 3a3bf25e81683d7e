import { expect, test } from 'vitest';
import { commandLine, scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { site, writeFiles } from '../transfer/support.js';

const server = useSetherion();

const text = { type: 'text' };
const rules = (access, fields = { title: text }, signUp = 'open') => ({
  signUp,
  collections: { notes: { fields, access } },
});
const addNote = (project_id) =>
  server.owner.call('change_records', {
    project_id,
    collection: 'notes',
    stage: 'live',
    changes: [{ create: { title: 'Rye' } }],
  });

async function published(first, { withRecord = true } = {}) {
  const project = await server.owner.project();
  const save = async (next) =>
    expect((await project.write({ 'backend.json': JSON.stringify(next) })).problems).toEqual([]);
  async function publish(next, args) {
    await save(next);
    return project.call('publish_project', args);
  }
  const { access } = await publish(first);
  if (withRecord) await addNote(project.id);
  async function refusal(next) {
    await save(next);
    return project.refused('publish_project', { force: true });
  }
  return { ...project, access, save, publish, refusal };
}

test('mistakes in backend.json and reserved paths stop the build, and a BOM does not', async () => {
  const project = await server.owner.project();
  const saved = (rule) => `\ufeff${JSON.stringify(rules({ read: rule }, {}), null, 2).replaceAll('\n', '\r\n')}`;
  expect(await project.write({ 'backend.json': saved('owner') })).toMatchObject({ working: true });
  const { problems } = await project.write({
    'backend.json': saved('onwer'),
    'public/_api/a': 'a',
    'public/backend.json': '{}',
  });
  expect(problems).toMatchObject([
    { path: 'backend.json', line: 7, message: expect.stringContaining('Did you mean "owner"') },
    { path: 'public/_api/a', message: expect.stringContaining('reserved') },
    { path: 'public/backend.json' },
  ]);
});

test('publishing says who can do what, and that an admin is missing until there is one', async () => {
  const app = await published(rules({ read: 'anyone', delete: 'admin' }, { title: { ...text, write: 'admin' } }));
  expect(app.access).toEqual([
    'Sign-up is open, so "signed-in" means anyone: anyone can make an account.',
    expect.stringContaining('no admin yet'),
    "notes: anyone can read; anyone who signs up can create; only a record's owner and admins can update; only admins can delete; only admins can set title.",
  ]);
  await app.call('update_app_user', { email: 'ada@example.com', stage: 'live', role: 'admin' });
  expect((await app.call('publish_project')).access).toEqual(app.access.toSpliced(1, 1));
});

test.each([
  ['reading', rules({}), rules({ read: 'signed-in' }), 'anyone who signs up could read notes'],
  ['creating', rules({}), rules({ create: 'anyone' }), 'anyone could create notes'],
  ['updating', rules({ update: 'admin' }), rules({}), 'could update notes, where only admins could'],
  ['deleting', rules({ delete: 'nobody' }), rules({ delete: 'admin' }), 'could delete notes, where nobody could'],
  ['a field', rules({}, { title: { ...text, write: 'admin' } }), rules({}), 'notes.title would no longer'],
  ['sign-up', rules({}, undefined, 'closed'), rules({}), 'sign-up would be open again'],
])('widening %s needs consent, which force is not', async (_, narrow, wide, words) => {
  const app = await published(narrow);
  expect(await app.refusal(wide)).toContain(words);
  const { json: preview } = await server.owner.rest('GET', `/projects/${app.id}/access`);
  expect(preview.widenings[0]).toContain(words);
  expect((await app.call('get_project')).project.publishedVersion).toBe(2);
  expect(await app.call('publish_project', { allow_wider_access: true })).toMatchObject({
    version: 3,
    access: preview.access,
  });

  await app.call('publish_project', { version: 2 });
  const rollback = await server.owner.rest('POST', `/projects/${app.id}/publish`, { version: 3 });
  expect(rollback).toMatchObject({ status: 409, json: { code: 'wider_access' } });
});

test('a collection with no live records may be widened', async () => {
  const app = await published(rules({}), { withRecord: false });
  expect(await app.publish(rules({ read: 'anyone' }))).toMatchObject({ changed: true });
});

test('rules outlive their collection, backend.json and unpublishing', async () => {
  const app = await published(rules({}));
  await app.publish({ collections: {} });
  expect((await app.call('publish_project', { version: 1 })).access).toEqual([]);
  await app.call('unpublish_project');
  expect(await app.refusal(rules({ read: 'anyone' }))).toContain('anyone could read notes');
  expect(await app.publish(rules({}))).toMatchObject({ changed: true });
});

test('what was away while access widened needs consent to come back', async () => {
  const app = await published(rules({}));
  await app.publish(rules({ read: 'anyone' }, {}), { allow_wider_access: true });
  await app.publish(rules({ read: 'anyone' }, { other: text }));
  expect(await app.refusal(rules({ read: 'anyone' }))).toContain('anyone could read the kept values of notes.title');

  const retyped = await published(rules({}));
  await retyped.publish(rules({ read: 'anyone' }, { title: { type: 'number' } }), { allow_wider_access: true });
  await retyped.publish(rules({ read: 'anyone' }, { title: { type: 'number' }, other: text }));
  expect(await retyped.refusal(rules({ read: 'anyone' }))).toContain('the kept values of notes.title');

  const club = await published(rules({ read: 'signed-in' }, undefined, 'closed'));
  await club.publish({ collections: {} }, { allow_wider_access: true });
  expect(await club.refusal(rules({ read: 'signed-in' }))).toContain('anyone who signs up could read notes');
});

test('of a wide and a narrow version published at once, the narrow one stays', async () => {
  const app = await published(rules({ read: 'anyone' }));
  await app.save(rules({}));
  await app.save(rules({ read: 'signed-in' }));
  await Promise.all([3, 4].map((version) => server.owner.rest('POST', `/projects/${app.id}/publish`, { version })));
  expect((await app.call('get_project')).project.publishedVersion).toBe(3);
});

test('push names its own flag for consent, and prints the access', async () => {
  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const { run } = await commandLine({ env });
  const folder = writeFiles(scratchFolder(), { ...site, 'backend.json': JSON.stringify(rules({})) });
  const push = (...flags) => run(['push', folder, '--publish', ...flags]);
  await addNote(JSON.parse((await push('--json')).stdout).projectId);
  writeFiles(folder, { 'backend.json': JSON.stringify(rules({ read: 'anyone' })) });
  expect(await push('--force')).toMatchObject({ code: 1, stderr: expect.stringContaining('add --allow-wider-access') });
  expect(await push('--allow-wider-access')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('notes: anyone can read'),
  });
}, 60_000);
