import { expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

/** What hosting adds to a page: for phones when it is live, and for the studio in a preview. */
const addedTags = /<(link|script)[^>]*"\/_(phone|setherion)\/[^>]*>(<\/script>)?/g;

/** The page at `origin` and every script and style that it leads to, lazy ones included, by path. */
async function siteAt(origin, port = server.port) {
  const files = new Map([['/', '']]);
  for (const path of files.keys()) {
    const { status, text } = await server.visit(origin + path, { port });
    expect(status, path).toBe(200);
    files.set(path, text.replace(addedTags, ''));
    for (const [, name] of text.matchAll(/["'](?:\.|\/_assets)\/([\w.-]+\.(?:js|css))["']/g)) {
      if (!files.has(`/_assets/${name}`)) files.set(`/_assets/${name}`, '');
    }
  }
  return files;
}

const editionsAt = async (...where) => [...(await siteAt(...where)).values()].join().match(/Edition \d/g);
const edition = (project, number) => project.write({ 'src/App.tsx': appSaying(`Edition ${number}`) });

test('publishing is idempotent, an older version is the rollback, and unpublishing keeps the address', async () => {
  const project = await server.owner.project('Cycle');
  const url = `http://cycle.localhost:${server.port}`;
  expect((await server.visit(url)).status).toBe(404);
  await edition(project, 2);
  const results = await Promise.all([1, 2, 3].map(() => project.call('publish_project')));
  expect(results.map(({ changed }) => changed).sort()).toEqual([false, false, true]);
  expect(results[0]).toMatchObject({ url, version: 2, message: expect.stringMatching(/this machine only/) });
  expect(await siteAt(url)).toEqual(await siteAt(project.previewUrl));
  const { etag } = (await server.visit(url)).headers;

  await edition(project, 3);
  expect([await editionsAt(url), await editionsAt(project.previewUrl)]).toEqual([['Edition 2'], ['Edition 3']]);
  await project.call('publish_project');
  expect(await editionsAt(url)).toEqual(['Edition 3']);
  expect((await server.visit(url, { headers: { 'if-none-match': etag } })).status).toBe(200);

  expect(await project.call('publish_project', { version: 2 })).toMatchObject({ version: 2, changed: true });
  await server.restart();
  expect([await editionsAt(url), await editionsAt(project.previewUrl)]).toEqual([['Edition 2'], ['Edition 3']]);

  expect((await project.call('unpublish_project')).changed).toBe(true);
  expect((await project.call('unpublish_project')).changed).toBe(false);
  expect((await server.visit(url)).status).toBe(404);
  expect((await project.call('get_project')).project).toMatchObject({ url: null, publishedVersion: null });
  expect(await project.call('publish_project')).toMatchObject({ url, version: 3, changed: true });
});

test('visitors during publishes get a whole site, and each publish is live when it answers', async () => {
  const project = await server.owner.project();
  for (const number of [2, 3, 4]) await edition(project, number);
  const { url } = await project.call('publish_project');
  let publishing = true;
  async function visitor() {
    do expect(await editionsAt(url)).toHaveLength(1);
    while (publishing);
  }
  async function publisher() {
    for (const version of [2, 3, 4, 2, 4, 3, 2, 3, 4]) {
      await project.call('publish_project', { version });
      expect(await editionsAt(url)).toEqual([`Edition ${version}`]);
    }
  }
  const published = publisher().finally(() => {
    publishing = false;
  });
  await Promise.all([published, visitor(), visitor(), visitor()]);
});

test("an old tab's lazy chunk outlives a publish, and one that was never published is not live", async () => {
  const project = await server.owner.project();
  await project.write({
    'src/Later.tsx': appSaying('Edition 0'),
    'src/App.tsx': `import { lazy } from 'react';\nconst Later = lazy(() => import('./Later'));\nexport default () => <Later />;\n`,
  });
  async function nextChunk(number) {
    await project.write({ 'src/Later.tsx': appSaying(`Edition ${number}`) });
    return [...(await siteAt(project.previewUrl))].find(([, text]) => text.includes(`Edition ${number}`))[0];
  }
  const old = await nextChunk(1);
  const { url } = await project.call('publish_project');
  const skipped = await nextChunk(2);
  const live = await nextChunk(3);
  await project.call('publish_project');
  const coming = await nextChunk(4);

  const statusesAt = (origin) =>
    Promise.all([old, skipped, live, coming].map(async (path) => (await server.visit(origin + path)).status));
  expect(await statusesAt(url)).toEqual([200, 404, 200, 404]);
  expect((await server.visit(url + old)).text).toContain('Edition 1');
  expect(await statusesAt(project.previewUrl)).toEqual([200, 200, 200, 200]);
  expect(await statusesAt((await server.owner.project()).previewUrl)).toEqual([404, 404, 404, 404]);
});
