import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine, scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { entriesOf, filesIn, hashesOf, site, writeFiles, zipOf } from './support.js';

const server = useSetherion();

async function client() {
  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const { run, cwd } = await commandLine({ env });
  async function push(...args) {
    const ended = await run(['push', ...args, '--json']);
    return { ...ended, ...(ended.stdout && JSON.parse(ended.stdout)) };
  }
  return { run, push, cwd };
}

const change = (id, ...changes) => server.owner.call('change_files', { project_id: id, changes });
const refusal = (words) => ({ code: 1, stdout: '', stderr: expect.stringContaining(words) });

test('push and pull merge changes to different files, and refuse a clash by name', async () => {
  const { run, push } = await client();
  const given = scratchFolder();
  const folder = writeFiles(join(given, 'my app'), {
    ...site,
    'a.md': 'a',
    'b.md': 'b',
    'old/c.md': 'c',
    'gone.md': '',
  });
  const first = await push(given, '--publish');
  const id = first.projectId;
  expect(first).toMatchObject({ code: 0, version: 1, working: true, problems: [] });
  expect((await server.visit(first.url)).text).toContain('Café');

  await change(id, { path: 'a.md', content: 'server' }, { path: 'old/c.md', move_to: 'old' });
  writeFiles(folder, { 'b.md': 'local' });
  rmSync(join(folder, 'gone.md'));
  expect(await push(folder)).toMatchObject({
    version: 3,
    stderr: expect.stringMatching(/Sending 1 file .* 1 removal/),
  });
  writeFiles(folder, { 'a.md': 'mine', 'new.md': 'new' });
  const before = filesIn(folder);
  expect(await push(folder)).toMatchObject(refusal('"a.md"'));
  expect(await run(['pull', id, folder])).toMatchObject(refusal('"a.md"'));
  expect(filesIn(folder)).toEqual(before);

  expect((await run(['pull', id, folder, '--force'])).code).toBe(0);
  expect(filesIn(folder)).toEqual({ ...site, 'a.md': 'server', 'b.md': 'local', old: 'c', 'new.md': 'new' });
  await change(id, { path: 'new.md', content: 'theirs' });
  expect(await push(folder, '--force')).toMatchObject({ code: 0, version: 5 });
  expect(Object.keys(await hashesOf(server.owner, id)).sort()).toEqual(Object.keys(filesIn(folder)).sort());
}, 90_000);

test('a pulled project pushes back as no change, and nothing is written through a link', async () => {
  const { run, push } = await client();
  const { id } = await server.owner.project();
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(elsewhere, join(folder, 'src'), 'junction');
  expect(await run(['pull', id, folder, '--force'])).toMatchObject(refusal('"src" is a link'));
  expect([filesIn(folder), filesIn(elsewhere)]).toEqual([{}, {}]);
  expect(await push(folder)).toMatchObject(refusal('"src" is a link'));

  rmSync(join(folder, 'src'));
  expect((await run(['pull', id, folder])).code).toBe(0);
  writeFiles(folder, { 'node_modules/a/index.js': '', 'dist/index.html': '' });
  expect(await push(folder)).toMatchObject({ code: 0, projectId: id, version: 1, changed: false });
}, 60_000);

test('a copy with no memory does not overwrite changes made on the server', async () => {
  const { push } = await client();
  const zip = join(writeFiles(scratchFolder(), { 'app.zip': zipOf(entriesOf(site)) }), 'app.zip');
  const { projectId } = await push(zip);
  await change(projectId, { path: 'src/main.js', content: 'document.title = "Shut";' });
  expect(await push(zip, '--project', projectId)).toMatchObject(refusal('"src/main.js"'));
  const broken = writeFiles(scratchFolder(), { ...site, 'src/main.js': 'const = ;' });
  const forced = await push(broken, '--project', projectId, '--force', '--publish');
  expect(forced).toMatchObject({ code: 1, version: 3, working: false, problems: [{ path: 'src/main.js', line: 1 }] });
  expect(forced.url).toBeUndefined();
}, 60_000);

test('a project larger than a request may be is one version, and comes back whole', async () => {
  const { run, push } = await client();
  const films = { 'a.mp4': randomBytes(22e6), 'b.mp4': randomBytes(22e6) };
  const { projectId, version } = await push(writeFiles(scratchFolder(), { ...site, ...films }));
  expect(version).toBe(1);
  const copy = join(scratchFolder(), 'copy');
  await run(['pull', projectId, copy]);
  expect(readFileSync(join(copy, 'b.mp4')).equals(films['b.mp4'])).toBe(true);
}, 90_000);

test('a missing or wrong key, no server and no folder are one sentence each', async () => {
  const { run, cwd } = await client();
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${closed.address().port}`;
  await once(closed.close(), 'close');
  const sentence = (words) => ({ code: 1, stderr: expect.stringMatching(`^[^\\n]*${words}[^\\n]*\\.\\n$`) });
  expect(await run(['push', cwd], { SETHERION_API_KEY: '' })).toMatchObject(sentence('SETHERION_API_KEY'));
  expect(await run(['pull', 'a', 'b'], { SETHERION_URL: url })).toMatchObject(sentence('does not answer'));
  expect(await run(['pull', 'a', 'b'], { SETHERION_API_KEY: 'sth_x' })).toMatchObject(sentence('does not accept'));
  expect(await run(['push', 'missing'])).toMatchObject(sentence('does not exist'));
}, 60_000);

test('a redirect is named, and not followed', async () => {
  const { run, cwd } = await client();
  const paths = [];
  const proxy = createServer(({ url }, response) => {
    paths.push(url);
    response.writeHead(308, { location: '/elsewhere' }).end();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close());
  const env = { SETHERION_URL: `http://127.0.0.1:${proxy.address().port}` };
  expect(await run(['push', writeFiles(cwd, site)], env)).toMatchObject(
    refusal('set SETHERION_URL to the final address'),
  );
  expect(paths).toEqual([expect.stringContaining('/api/v1/imports')]);
});

test("a key from the shell is not sent to an address from the working folder's .env", async () => {
  const { run, cwd } = await client();
  writeFiles(cwd, { '.env': `SETHERION_URL=http://127.0.0.1:${server.port}\n` });
  writeFiles(join(cwd, 'frontend'), site);
  expect(await run(['push', 'frontend'], { SETHERION_URL: undefined })).toMatchObject(refusal('from a .env file'));
}, 60_000);

test("a pull into the folder above another project's leaves that project alone", async () => {
  const { run, push } = await client();
  const above = scratchFolder();
  const other = writeFiles(join(above, 'other'), site);
  await push(other);
  const { id } = await server.owner.project();
  expect((await run(['pull', id, above, '--force'])).code).toBe(0);
  expect(filesIn(other)).toEqual(site);
  expect(filesIn(above)).toHaveProperty(['src/App.tsx']);
}, 60_000);
