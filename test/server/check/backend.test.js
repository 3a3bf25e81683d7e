import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../../src/core/package-root.ts';
import { editWith, writing } from '../../support/edits.js';
import { commandLine, scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true, env: { SETHERION_BROWSER: '' } });

const rules = (access, seed) =>
  JSON.stringify({ collections: { notes: { fields: { title: { type: 'text' } }, access, seed } } });

/** `body` runs at line 3, once the page knows its `user` and `notes`. A live stream stays open. */
const page = (body = '') => `import { useEffect, useState } from 'react';
function Notes({ user, notes, add }) {
  ${body}
  return <main><h1>Hello {user?.role ?? 'visitor'}</h1>{notes.map((note) => <p key={note.id}>{note.title}</p>)}<button onClick={add}>Add</button></main>;
}
const token = localStorage.getItem('setherion-token');
const headers = { 'content-type': 'application/json', ...(token && { authorization: 'Bearer ' + token }) };
const ask = (path, init) => fetch('/_api/' + path, { headers, ...init }).then((answer) => answer.json());
export default function App() {
  const [seen, setSeen] = useState();
  const load = async () => setSeen({ user: token && (await ask('auth/me')).user, notes: (await ask('data/notes')).records ?? [] });
  useEffect(() => {
    fetch('/_api/live/notes', { headers }).then(({ body }) => body.pipeTo(new WritableStream({ write: load }))).catch(() => {});
  }, []);
  const add = () => ask('data/notes', { method: 'POST', body: '{"title":"Added"}' });
  return seen ? <Notes {...seen} add={add} /> : null;
}`;

async function projectWith(app, backend, title = 'Ring the miller about the rye') {
  const project = await server.owner.project();
  expect((await project.write({ 'src/App.tsx': app, 'backend.json': backend })).problems).toEqual([]);
  await project.call('change_records', { collection: 'notes', stage: 'preview', changes: [{ create: { title } }] });
  const titles = async (stage) =>
    (await project.call('list_records', { collection: 'notes', stage })).records.map(({ title }) => title);
  return { ...project, titles };
}

test('inspect_app signs in, shows the preview’s data under that version’s rules, and keeps nothing', async () => {
  const project = await projectWith(page(), rules({ read: 'anyone' }));
  await project.write({ 'backend.json': rules({ read: 'owner' }) });
  const outline = async (args) => (await project.call('inspect_app', args)).outline;
  expect(await outline({ version: 2 })).toMatch(/Hello visitor.*miller/s);
  expect(await outline({ as: 'admin' })).toMatch(/Hello admin.*miller/s);
  const asUser = await outline({ as: 'user', steps: [{ click: 'Add' }] });
  expect(asUser).toMatch(/Hello user.*Added/s);
  expect(asUser).not.toContain('miller');
  expect(await project.titles('preview')).toEqual(['Ring the miller about the rye']);
  expect((await project.call('list_records', { collection: 'users', stage: 'preview' })).total).toBe(0);
  expect(await project.refused('inspect_app', { version: 1, as: 'user' })).toContain('no backend.json');
}, 90_000);

test('what the backend refuses is no console error, and is a problem only if the page does not handle it', async () => {
  const project = await server.owner.project();
  const fields = { tableNumber: { type: 'text', unique: true }, day: { type: 'text' }, room_id: { type: 'text' } };
  const indexes = [
    ['day', 'room_id'],
    ['owner', 'day'],
  ].map((fields) => ({ fields, unique: true }));
  const seed = [{ tableNumber: '4', day: 'Friday', room_id: 'a' }];
  await project.write({
    'backend.json': JSON.stringify({ collections: { seats: { fields, indexes, seed } } }),
    'src/App.tsx': `import { useState } from 'react';
import { createRecord } from '@/lib/backend';
export default function App() {
  const [said, setSaid] = useState([]);
  async function book() {
    for (const seat of [{ tableNumber: '4' }, { day: 'Friday', room_id: 'a' }, { day: 'Monday' }, { day: 'Monday' }])
      await createRecord('seats', seat).catch(({ message }) => setSaid((all) => [...all, message]));
  }
  return <main><img src="/gone.png" alt="Hall" /><input aria-label="Guests" type="number" /><input aria-label="Window" type="checkbox" />
    <button onClick={book}>Book</button><button onClick={() => createRecord('sets', {})}>Slip</button><p>{said.join(' ')}</p></main>;
}`,
  });
  const steps = [
    { fill: 'Guests', value: 4, click: '' },
    { fill: 'Window', value: true },
    { click: 'Book', fill: '', value: '' },
  ];
  const handled = await project.call('inspect_app', { as: 'user', steps });
  const sentences = [
    'That table number is already taken: choose another.',
    'That combination of day and room is already taken: choose another.',
    'You already have one for that day, and cannot have a second.',
  ];
  expect(handled).toMatchObject({
    problems: [],
    consoleErrors: ['/gone.png answered 404.'],
    backendRefusals: sentences.map((sentence) => `POST /_api/data/seats answered 409. ${sentence}`),
  });
  expect(handled.outline).toContain(sentences.join(' '));
  expect(handled.outline).toMatch(/"Guests": "4".*"Window" \[checked\]/s);

  const unhandled = await project.call('inspect_app', { as: 'user', steps: [{ click: 'Slip' }] });
  expect(unhandled.problems).toMatchObject([{ message: expect.stringMatching(/BackendError: .*"sets"/) }]);
  const asOwner = { collection: 'seats', stage: 'preview', changes: [{ create: { tableNumber: '4' } }] };
  expect(await project.refused('change_records', asOwner)).toContain('the same "tableNumber"');
}, 90_000);

test('a refusal shows the editing model no record’s text and no .env value, not even one that it cuts short', async () => {
  const project = await projectWith(page(), rules({ read: 'anyone' }));
  const token = Array.from({ length: 30 }, (_, at) => `rye${at}q`).join('.');
  await project.write({ '.env': `VITE_TOKEN=${token}\nVITE_SHOP=https://shop.example.com\n` });
  const asking = page(`useEffect(() => {
    const token = import.meta.env.VITE_TOKEN;
    console.error(token.slice(0, 40) + '…' + token.slice(-40) + ' at https://…');
    for (const limit of [token, 'Bearer ' + token, notes[0].title]) ask('data/notes?' + new URLSearchParams({ limit }));
  }, []);`);
  const { requests } = await editWith(server, project, [
    writing('src/App.tsx', asking),
    { calls: [{ name: 'inspect_app' }] },
    { text: 'Done.' },
  ]);
  const { backendRefusals, consoleErrors } = JSON.parse(requests[2].toolResults.at(-1).text);
  expect(consoleErrors).toEqual(['<hidden>…<hidden> at https://…']);
  expect(backendRefusals.map((refusal) => refusal.split('"')[1]).sort()).toEqual([
    '<hidden>…',
    '<record text>',
    'Bearer <hidden>…',
  ]);
}, 90_000);

test('a pass is not remembered across rules, and publishing sees an admin’s crash', async () => {
  const project = await projectWith(
    page("if (user?.role === 'admin') throw new Error('No till');"),
    rules({ read: 'anyone' }),
  );
  expect((await project.call('publish_project')).checks).toMatchObject({ browser: 'passed', routes: ['/'] });
  await project.write({ 'backend.json': rules({ read: 'anyone', delete: 'admin' }) });
  expect(await project.refused('publish_project')).toContain('src/App.tsx:3: On / as admin: Error: No till');
}, 90_000);

test('an edit’s crash behind sign-in goes back without the records’ text, and its draft seeds nothing', async () => {
  const project = await projectWith(page(), rules({ read: 'anyone' }));
  const crash = page(
    "if (user) throw new Error('Bad: ' + notes.map(({ title }) => title.slice(0, 21)).sort().join(' | '));",
  );
  const { run, requests } = await editWith(server, project, [
    writing('backend.json', rules({ read: 'anyone' }, [{ title: 'Seeded loaf' }])),
    writing('src/App.tsx', crash),
    { text: 'Done.' },
    writing('backend.json', rules({ read: 'anyone' })),
    writing('src/App.tsx', page('document.title = "Notes";')),
    { text: 'Done.' },
  ]);
  expect(requests[3].lastText).toContain('src/App.tsx:3: On / as user: Error: Bad: <record text> | Seeded loaf');
  expect(run).toMatchObject({ ok: true, checks: { browser: 'passed' } });
  expect(await project.titles('preview')).toEqual(['Ring the miller about the rye']);
}, 90_000);

test('the café example, which uses the real client, passes on its admin page too', async () => {
  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const folder = scratchFolder();
  cpSync(join(packageRoot, 'examples', 'cafe'), folder, { recursive: true });
  const { stdout } = await (await commandLine({ env })).run(['push', folder, '--json']);
  const { checks } = await server.owner.call('publish_project', { project_id: JSON.parse(stdout).projectId });
  expect(checks).toMatchObject({ browser: 'passed', routes: expect.arrayContaining(['/', '/admin']), notChecked: [] });
}, 120_000);
