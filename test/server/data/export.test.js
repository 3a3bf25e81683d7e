import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BlobReader, TextWriter, ZipReader } from '@zip.js/zip.js';
import { expect, test } from 'vitest';
import { readZip } from '../../../src/transfer/zip.ts';
import { commandLine, scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { writeFiles } from '../transfer/support.js';
import { appWith, fromApp, menu, withPhoto } from './support.js';

const server = useSetherion();

async function exported(app, args) {
  const result = await app.call('export_project', args);
  const { bytes } = await server.visit(result.downloadUrl);
  const ours = {};
  for (const entry of await new ZipReader(new BlobReader(new Blob([bytes]))).getEntries()) {
    const [, path] = entry.filename.split('_setherion/');
    if (path) ours[path] = await entry.getData(new TextWriter());
  }
  return { ...result, bytes, ours };
}

const linesOf = (text) => text.trimEnd().split('\n').map(JSON.parse);

test('an export and a pull name the server, and pushing them back changes nothing', async () => {
  const app = await appWith(server);
  const { url } = await app.call('publish_project');
  await app.create([{ name: 'Tea' }]);
  const { backendUrl, bytes, ours } = await exported(app);
  expect(backendUrl).toBe(url);
  expect(ours).toEqual({ 'README.md': expect.stringContaining(`VITE_BACKEND_URL=${url}`) });
  expect((await app.rest('POST', '/import', bytes)).json.changed).toBe(false);

  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const { run } = await commandLine({ env });
  const folder = scratchFolder();
  expect((await run(['pull', app.id, folder])).stdout).toContain(`VITE_BACKEND_URL=${url}`);
  expect(JSON.parse((await run(['push', folder, '--json'])).stdout).changed).toBe(false);
});

test('a pushed app gets the client that it imports, which changes nothing until the app does', async () => {
  const env = { SETHERION_URL: `http://127.0.0.1:${server.port}`, SETHERION_API_KEY: server.owner.key };
  const { run } = await commandLine({ env });
  const push = async (folder) => JSON.parse((await run(['push', folder, '--json'])).stdout);
  const starter = (path) => readFileSync(join(import.meta.dirname, '../../../starter', path), 'utf8');
  const [entry, request] = ['src/lib/backend/index.ts', 'src/lib/backend/request.ts'];
  const first = writeFiles(scratchFolder(), {
    'package.json': starter('package.json'),
    'backend.json': '{}',
    'index.html': '<script type="module" src="/src/main.ts"></script>',
    'src/main.ts': "import { signOut } from '@/lib/backend'; signOut();",
  });
  const { projectId } = await push(first);

  const { downloadUrl } = await server.owner.call('export_project', { project_id: projectId });
  const { bytes } = await server.visit(downloadUrl);
  const names = (await readZip(new Blob([bytes]))).map(({ name }) => name);
  expect([names.includes(entry), names.join().includes('SignInForm')]).toEqual([true, false]);
  expect((await server.owner.rest('POST', `/projects/${projectId}/import`, bytes)).json.changed).toBe(false);

  for (const folder of [scratchFolder(), first]) {
    await run(['pull', projectId, folder]);
    expect(await push(folder)).toMatchObject({ changed: false, version: 1 });
    await run(['pull', projectId, folder]);
    expect(readFileSync(join(folder, entry), 'utf8')).toBe(starter(entry));
  }
  writeFiles(first, { [request]: `${starter(request)}// Mine.\n` });
  expect(await push(first)).toMatchObject({ version: 2, working: true });
}, 120_000);

test('include_data has all records, uploads and users, and no secrets', async () => {
  const app = await appWith(server);
  const { url } = await app.call('publish_project');
  const { token, user } = await fromApp(server, url, 'auth/sign-up', {
    email: 'ana@example.com',
    password: 'long enough',
  });
  const lookalike = { name: 'a', type: 'text/plain', bytes: 1, hash: '0'.repeat(64) };
  await fromApp(server, url, 'data/menu', withPhoto({ name: 'Tea', extra: lookalike }, 'a:b?.html', 'leaves'));
  await app.create([{ name: 'Trial', unitPrice: 2 }], { stage: 'preview' });
  await app.declare({ notes: { fields: { name: menu.fields.name } } });
  await app.call('publish_project');
  await app.create([{ name: 'Note' }], { collection: 'notes' });

  const { bytes, ours } = await exported(app, { include_data: true });
  const [tea] = linesOf(ours['live/records/menu.jsonl']);
  expect(tea).toMatchObject({ name: 'Tea', extra: lookalike, photo: { bytes: 6 } });
  expect(ours[`live/${tea.photo.path}`]).toBe('leaves');
  expect(linesOf(ours['live/records/notes.jsonl'])).toMatchObject([{ name: 'Note' }]);
  expect(linesOf(ours['preview/records/menu.jsonl'])).toMatchObject([{ name: 'Trial', unitPrice: 2 }]);
  expect(linesOf(ours['live/users.jsonl'])).toEqual([user]);
  expect(Object.values(ours).join()).not.toContain(token);
  expect((await app.exportCsv('users')).text).toBe(
    `\uFEFFid,email,role,createdAt\r\n${user.id},ana@example.com,user,${user.createdAt}\r\n`,
  );

  expect((await readZip(new Blob([bytes]))).filter(({ name }) => name.includes('_setherion'))).toEqual([]);
  expect((await app.rest('POST', '/import', bytes)).json.changed).toBe(false);
});
