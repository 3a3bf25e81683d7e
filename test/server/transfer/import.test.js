import { expect, test } from 'vitest';
import { sha256 } from '../../../src/core/tree.ts';
import { useSetherion } from '../../support/server.js';
import { scriptedEdits } from '../mcp/scripted-edits.js';
import { entriesOf, hashesOf, site, zipOf } from './support.js';

const server = useSetherion({ model: true });
const hold = scriptedEdits(server);
const upload = (zip, path = '/imports', headers) => server.owner.rest('POST', path, zip, headers);
const hashed = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, sha256(text)]));

const kept = {
  ...site,
  'public/café menu.txt': '\ufeffSoup\r\nBread\r\n',
  'public/dist/pixel.bin': Buffer.from([0, 255, 254, 1]),
  'src/build/fenced.js': '```js\n// ... rest unchanged\n```',
  'src/empty.js': '',
};
const all = {
  ...kept,
  'node_modules/a/index.js': '1',
  '.git/HEAD': 'ref',
  'dist/index.html': 'old',
  'build/a.js': '1',
};

const zips = {
  GitHub: zipOf(
    [
      { name: 'cafe-main/', mode: 0o40755 },
      { name: 'cafe-main/node_modules/.bin/vite', content: '../vite', mode: 0o120777 },
      ...entriesOf(all, (path) => `cafe-main/${path}`).map((entry) => ({ ...entry, flags: 0x800 })),
    ],
    { comment: 'f'.repeat(40) },
  ),
  Windows: zipOf(
    [
      { name: 'My app\\src\\' },
      ...entriesOf({ ...all, 'public/Thumbs.db': 'x' }, (path) =>
        Buffer.from(`My app/${path}`.replaceAll('/', '\\').replace('é', '\x82'), 'latin1'),
      ),
    ],
    { system: 0 },
  ),
  macOS: zipOf([
    ...entriesOf({ ...all, '.DS_Store': 'x', 'Icon\r': '' }, (path) => `Café/${path}`.normalize('NFD')),
    ...entriesOf({ '__MACOSX/Café/._index.html': 'x', '.DS_Store': 'x' }),
  ]),
  tar: zipOf(entriesOf(all, (path) => `./${path}`)),
};

test.each(Object.keys(zips))('a zip as %s makes it gives the same files, byte for byte', async (maker) => {
  const { json } = await upload(zips[maker]);
  expect(json).toMatchObject({ ok: true, version: 1, working: true, problems: [] });
  expect(await hashesOf(server.owner, json.projectId)).toEqual(hashed(kept));
});

test('a folder called dist is kept when the page loads from it', async () => {
  const files = { 'index.html': '<img src="dist/a.svg">', 'dist/a.svg': '<svg/>' };
  const { json } = await upload(zipOf(entriesOf(files)));
  expect(await hashesOf(server.owner, json.projectId)).toEqual(hashed(files));
});

test('a package that package.json lacks builds, and no fix is applied', async () => {
  const files = { ...site, 'src/main.js': 'import { clsx } from "clsx";\ndocument.title = clsx("a");\n' };
  const { json } = await upload(zipOf(entriesOf(files)));
  expect(json).toMatchObject({ working: true, problems: [] });
  expect(await hashesOf(server.owner, json.projectId)).toEqual(hashed(files));
});

const withSite = (...entries) => zipOf([...entriesOf(site), ...entries]);
const many = (length, entry) => Array.from({ length }, (_, index) => ({ name: `f${index}`, ...entry }));

test.each([
  ['a link', () => withSite({ name: 'a', content: 'index.html', mode: 0o120777 }), 400, 'is a link'],
  ['a path upwards', () => withSite({ name: 'src\\..\\..\\a' }), 400, 'leaves the project'],
  ['an absolute path', () => withSite({ name: '/a' }), 400, 'leaves the project'],
  ['a drive', () => withSite({ name: 'C:\\a' }), 400, 'leaves the project'],
  ['encryption', () => withSite({ name: 'a', content: 'a', flags: 1 }), 400, 'encrypted'],
  ['a wrong checksum', () => withSite({ name: 'a', content: 'a', crc: 1 }), 400, 'damaged'],
  ['an understated size', () => withSite({ name: 'a', content: Buffer.alloc(5e6), size: 9 }), 400, 'damaged'],
  ['an overstated size', () => withSite({ name: 'a', content: 'a', size: 9 }), 400, 'damaged'],
  ['half a zip', () => withSite().subarray(0, 200), 400, 'damaged'],
  ['an empty body', () => Buffer.alloc(0), 400, 'not a zip'],
  ['no files', () => zipOf([{ name: '.DS_Store' }]), 400, 'no files'],
  ['a clash of case', () => withSite({ name: 'SRC/a.js' }), 422, 'only by case'],
  ['one name twice', () => withSite({ name: 'é' }, { name: 'e\u0301' }), 422, 'two files'],
  ['a large file', () => withSite({ name: 'a', content: 'a', size: 4e9 }), 413, '25 MB'],
  ['a large total', () => withSite(...many(11, { content: 'a', size: 25e6 })), 413, '250 MB'],
  ['too many files', () => withSite(...many(10_000)), 413, '10,000 files'],
])('%s is refused, and makes no project', async (_, zip, status, words) => {
  const before = await server.owner.call('list_projects');
  const response = await upload(zip());
  expect([response.status, response.json.error]).toEqual([status, expect.stringContaining(words)]);
  expect((await server.owner.call('list_projects')).total).toBe(before.total);
});

test('a zip over the limit is refused by its stated length', async () => {
  const { json } = await upload(Buffer.alloc(1), '/imports', { 'content-length': 4e8, connection: 'close' });
  expect(json).toMatchObject({ code: 'too_large', error: expect.stringContaining('300 MB') });
});

test('an export that is imported again changes nothing, and another zip replaces the files', async () => {
  const project = await server.owner.project('Round trip');
  const path = `/projects/${project.id}/import`;
  await project.write({ 'build/notes.md': 'Kept', 'public/café menu.txt': 'Soup\r\n' });
  const { downloadUrl } = await project.call('export_project');
  const { bytes, headers } = await server.visit(downloadUrl);
  expect(headers['content-disposition']).toContain('round-trip.zip');
  expect((await upload(bytes, path)).json).toMatchObject({ version: 2, changed: false, working: true });

  expect((await upload(withSite(), `${path}?base_version=1`)).json.code).toBe('stale_version');
  expect((await upload(withSite(), path)).json).toMatchObject({ version: 3, changed: true });
  expect(await hashesOf(server.owner, project.id)).toEqual(hashed({ ...site, 'build/notes.md': 'Kept' }));
  await project.call('delete_project');
  expect((await server.visit(downloadUrl)).status).toBe(404);
});

test('an import is refused while an edit runs', async () => {
  const project = await server.owner.project();
  const { runId } = await project.call('edit_project', { instruction: hold().instruction, wait: 0 });
  expect((await upload(withSite(), `/projects/${project.id}/import`)).json).toMatchObject({
    code: 'edit_running',
    runId,
  });
  await project.call('cancel_edit', { run_id: runId });
});

test('an import says that an app goes on using Supabase', async () => {
  const files = { 'index.html': '<script src="https://cdn.example.com/npm/@supabase/supabase-js@2"></script>' };
  expect((await upload(zipOf(entriesOf(files)))).json.notes).toEqual([expect.stringContaining('Supabase')]);
});

test('a heavy import that ends in a damaged file stores nothing, and a sound one serves its last file', async () => {
  const films = Array.from({ length: 5 }, (_, at) => ({
    name: `public/${at}.mp4`,
    content: Buffer.alloc(5e6, at + 1),
  }));
  const stored = () =>
    server.db().selectFrom('blobs').select('hash').where('hash', '=', sha256(films[0].content)).execute();
  expect((await upload(withSite(...films, { name: 'z', content: 'z', crc: 1 }))).json.error).toContain('damaged');
  expect(await stored()).toEqual([]);

  const { json } = await upload(withSite(...films));
  expect(json).toMatchObject({ version: 1, working: true });
  const last = await server.visit(`${json.previewUrl}/4.mp4`, { headers: { range: 'bytes=4999998-' } });
  expect([last.status, last.text]).toEqual([206, '\x05\x05']);
});
