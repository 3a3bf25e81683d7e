import { randomBytes } from 'node:crypto';
import { copyFileSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { appSaying } from '../support/account.js';
import { pausedEdit } from '../support/edits.js';
import { send } from '../support/http.js';
import { startModel } from '../support/model/server.js';
import { commandLine, scratchFolder } from '../support/process.js';
import { canMount, fileSizeLimit, smallFileSystem } from './small-disks.js';

const main = join(import.meta.dirname, '../../src/cli/main.ts');
const backend = JSON.stringify({ collections: { notes: { fields: { title: { type: 'text' } } } } });
const sentence = /disk is full.*free some space/;
const disks = [
  ['a limit on file sizes', fileSizeLimit],
  ...(canMount(tmpdir()) ? [['a full file system', smallFileSystem]] : []),
];

/** The log goes to the same disk, as it usually does. */
async function serveOn(disk, folder, env) {
  const command = [...disk.prefix(), 'sh', '-c', 'exec "$@" 2>>"$0"', join(folder, 'log'), process.execPath, main];
  return (await commandLine({ command, env: { SETHERION_DATA_DIR: folder, ...env } })).serve();
}

/** Writes ever smaller things until the smallest is refused. Gives the answers of those that were not. */
async function writeUntilRefused(write, sizes) {
  const saved = [];
  for (const bytes of sizes) {
    for (;;) {
      const { status, json } = await write(randomBytes(bytes).toString('hex'), saved.length);
      if (!json.ok) {
        expect({ status, ...json }).toMatchObject({
          status: 507,
          code: 'disk_full',
          error: expect.stringMatching(sentence),
        });
        break;
      }
      expect(saved.push(json)).toBeLessThan(500);
    }
  }
  return saved;
}

function faultsIn(folder) {
  const copy = scratchFolder();
  for (const name of readdirSync(folder).filter((file) => file.startsWith('setherion.db'))) {
    copyFileSync(join(folder, name), join(copy, name));
  }
  using database = new DatabaseSync(join(copy, 'setherion.db'));
  const rows = ['integrity_check', 'foreign_key_check'].flatMap((check) => database.prepare(`pragma ${check}`).all());
  return rows.filter((row) => row.integrity_check !== 'ok');
}

test.each(disks)('%s refuses writes clearly, loses nothing, and is got over', { timeout: 180_000 }, async (_, open) => {
  const folder = scratchFolder();
  const disk = await open(folder);
  const model = await startModel();
  onTestFinished(() => model.close());
  let server = await serveOn(disk, folder, model.env);
  const { key } = server;
  let owner = server.as(key);
  const app = await owner.project();
  await app.write({ 'backend.json': backend, 'src/App.tsx': appSaying('Still here') });
  const live = await app.call('publish_project');
  const edited = await owner.project('Edited');
  const pause = pausedEdit(model, 'Too late');
  await edited.call('edit_project', { instruction: 'Change the heading.', wait: 0 });
  await pause.reached;

  disk.fill();
  const post = (path, body) => owner.rest('POST', `/projects/${app.id}/${path}`, body);
  const change = (content, at) => post('changes', { changes: [{ path: `notes/${at}.txt`, content }] });
  const addNote = (title) => post('data/notes', { stage: 'live', changes: [{ create: { title } }] });
  const versions = await writeUntilRefused(change, [200_000, 20_000]);
  const notes = await writeUntilRefused(addNote, [2000, 1]);
  pause.release();

  const overMcp = await app.refused('change_files', { changes: [{ path: 'a.txt', content: 'a'.repeat(50_000) }] });
  expect(overMcp).toMatch(sentence);
  const version = versions.at(-1)?.version ?? live.version;
  expect((await app.call('get_project')).project.version).toBe(version);
  expect((await send(live.url)).status).toBe(200);
  expect(faultsIn(disk.seenAt)).toEqual([]);

  disk.makeRoom();
  if (disk.needsRestart) {
    await server.stop('SIGKILL');
    server = await serveOn(disk, folder, model.env);
    owner = server.as(key);
  }
  const run = await owner.tool('edit_status', { project_id: edited.id, wait: 50 });
  const { project } = await owner.call('get_project', { project_id: edited.id });
  expect(run.content[0].text).toMatch(run.isError ? /^The edit is done and/ : /"status":"done"/);
  expect(project.version).toBe(edited.version + (run.isError ? 0 : 1));

  expect((await change('There is room.', 'last')).json).toMatchObject({ version: version + 1, working: true });
  expect((await addNote('There is room.')).json.ok).toBe(true);
  const { total } = await owner.call('list_records', { project_id: app.id, collection: 'notes', stage: 'live' });
  expect(total).toBe(notes.length + 1);
  const files = await owner.call('list_files', { project_id: app.id });
  expect(files.files.filter(({ path }) => path.startsWith('notes/'))).toHaveLength(versions.length + 1);
  expect((await server.stop('SIGTERM')).code).toBe(0);
  expect(faultsIn(disk.seenAt)).toEqual([]);
});
