import { rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { writing } from '../../support/edits.js';
import { startRegistry } from '../../support/registry.js';
import { useSetherion } from '../../support/server.js';
import { entriesOf, site, zipOf } from '../transfer/support.js';

const registry = await startRegistry();
for (const name of Object.keys(process.env)) if (/^npm_config_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
for (const [name, value] of Object.entries(registry.env)) vi.stubEnv(name, value);
afterAll(() => {
  vi.unstubAllEnvs();
  registry.close();
});

const server = useSetherion({ model: true });
const cache = () => join(server.installation.dataDir, 'cache');
// This file deletes its cache, so it does without the link to the one that other tests share.
beforeAll(() => unlinkSync(cache()));

const main = (name, mark) => `import stamp from '${name}';\ndocument.title = stamp + '${mark}';\n`;
const manifest = (name, range) => JSON.stringify({ dependencies: { [name]: range } });
const upload = (path, files) => server.owner.rest('POST', path, zipOf(entriesOf(files)));

async function importUsing(name) {
  registry.publish(name, '1.0.0');
  const files = { ...site, 'package.json': manifest(name, '^1'), 'src/main.js': main(name, 'first') };
  const { json } = await upload('/imports', files);
  expect(json.problems).toEqual([]);
  return { ...json, files };
}

/** The test packages that the scripts of a page hold. */
async function servedAt(address) {
  const paths = new Set((await server.visit(address)).text.match(/(?<=")\/[^"]+\.js(?=")/g));
  const scripts = await Promise.all([...paths].map((path) => server.visit(new URL(path, address))));
  return scripts.flatMap(({ text }) => text.match(/[a-z]+@\d\.\d\.\d/g) ?? []);
}

async function write(project_id, path, content) {
  const changed = await server.owner.call('change_files', { project_id, changes: [{ path, content }] });
  expect(changed.problems).toEqual([]);
}

test('pins are kept through a change, an edit, an import, a restore and a copy', async () => {
  const { projectId: project_id, previewUrl, files } = await importUsing('stamp');
  registry.publish('stamp', '1.1.0');
  await write(project_id, 'src/main.js', main('stamp', 'changed'));
  expect(await servedAt(previewUrl)).toEqual(['stamp@1.0.0']);

  server.model.script(writing('src/main.js', main('stamp', 'edited')), { text: 'Done.' });
  const run = await server.owner.call('edit_project', { project_id, instruction: 'Change the title.' });
  expect(run).toMatchObject({ status: 'done', version: 3 });
  expect(await servedAt(previewUrl)).toEqual(['stamp@1.0.0']);

  expect((await upload(`/projects/${project_id}/import`, files)).json).toMatchObject({ version: 4, working: true });
  expect(await servedAt(previewUrl)).toEqual(['stamp@1.0.0']);

  await write(project_id, 'package.json', manifest('stamp', '^1.1'));
  expect(await servedAt(previewUrl)).toEqual(['stamp@1.1.0']);
  await server.owner.call('restore_version', { project_id, version: 4 });
  const { project: copy } = await server.owner.call('create_project', { name: 'Copy', from_project_id: project_id });
  // Neither a restore nor a copy builds, so it is the next change that shows their pins.
  for (const project of [{ id: project_id, previewUrl }, copy]) {
    await write(project.id, 'src/main.js', main('stamp', 'again'));
    expect(await servedAt(project.previewUrl)).toEqual(['stamp@1.0.0']);
  }
}, 90_000);

test('a published app is served with the registry down and the cache deleted, and builds the same afterwards', async () => {
  const { projectId: project_id, previewUrl } = await importUsing('lasting');
  const { url } = await server.owner.call('publish_project', { project_id });
  registry.publish('lasting', '1.1.0');
  registry.before = () => 503;
  await server.restart();
  rmSync(cache(), { recursive: true });
  registry.requests.length = 0;
  expect([await servedAt(url), await servedAt(previewUrl)]).toEqual([['lasting@1.0.0'], ['lasting@1.0.0']]);
  expect(registry.requests).toEqual([]);

  const changes = [{ path: 'src/main.js', content: main('lasting', 'down') }];
  const { problems } = await server.owner.call('change_files', { project_id, changes });
  expect(problems).toMatchObject([{ path: 'src/main.js', message: expect.stringContaining('registry is down') }]);
  expect(await servedAt(url)).toEqual(['lasting@1.0.0']);

  delete registry.before;
  await write(project_id, 'src/main.js', main('lasting', 'back'));
  expect(await servedAt(previewUrl)).toEqual(['lasting@1.0.0']);
}, 90_000);
