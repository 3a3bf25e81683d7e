import { parse } from 'parse5';
import { describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { allPages, notesOf, pathsOf, readText } from './reading.js';

const server = useSetherion();
const namesIn = async (account, query) =>
  (await allPages(account, 'list_projects', 'projects', { query })).map(({ name }) => name);

describe('creating', () => {
  test('a new project works, has a preview and is not published', async () => {
    const project = await server.owner.project('  Café \n Zoë ');
    expect(project).toMatchObject({ name: 'Café Zoë', slug: 'cafe-zoe', version: 1, working: true });
    expect(project).toMatchObject({ url: null, publishedVersion: null, knowledge: '', lastRunId: null });
    expect(await pathsOf(project)).toEqual(
      expect.arrayContaining(['index.html', 'package.json', 'src/main.tsx', 'src/App.tsx', 'src/index.css']),
    );
    expect((await server.visit(project.previewUrl)).status).toBe(200);
  });

  test.each(['</title><script>alert(1)</script>', `Tom & "Jerry's" &amp; $& $1`, '100% %MODE% %BASE_URL%', '寿司 🍣'])(
    'the name %s is the text of the title',
    async (name) => {
      const project = await server.owner.project(name);
      const child = (node, tag) => node.childNodes.find(({ tagName }) => tagName === tag);
      const page = parse((await server.visit(project.previewUrl)).text);
      expect(child(child(child(page, 'html'), 'head'), 'title').childNodes[0].value).toBe(name);
      expect(project.slug).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    },
  );

  test.each([
    [' \n', /empty/],
    ['x'.repeat(101), /over 100 characters/],
    ['a\0b', /NUL/],
  ])('the name %j is refused', async (name, sentence) => {
    expect(await server.owner.refused('create_project', { name })).toMatch(sentence);
  });

  test('a copy has the newest files and the notes, and goes its own way', async () => {
    const original = await server.owner.project('Original');
    await original.write({ 'notes/a.txt': 'one' });
    await original.call('update_project', { knowledge: 'Be brief.' });
    await original.call('publish_project');
    const { project } = await server.owner.call('create_project', { name: 'Copy', from_project_id: original.id });
    expect(project).toMatchObject({ version: 1, working: true, url: null, knowledge: 'Be brief.' });
    expect(project.previewUrl).not.toBe(original.previewUrl);

    await original.write({ 'notes/a.txt': 'two' });
    await original.call('delete_project');
    const copy = { call: (tool, args) => server.owner.call(tool, { project_id: project.id, ...args }) };
    expect(await notesOf(copy)).toEqual({ 'notes/a.txt': 'one' });
    expect((await server.visit(project.previewUrl)).status).toBe(200);
  });

  test("another account's project cannot be copied", async () => {
    const { id } = await server.owner.project();
    const stranger = await server.newAccount();
    expect(await stranger.refused('create_project', { name: 'Mine', from_project_id: id })).toMatch(/not found/);
    expect(await namesIn(stranger)).toEqual([]);
  });
});

describe('listing', () => {
  test('pages run from the newest change to the oldest, each project once', async () => {
    const account = await server.newAccount();
    const first = await account.project('App 0');
    const names = Array.from({ length: 52 }, (_, index) => `App ${index + 1}`);
    for (const name of names) await account.call('create_project', { name, from_project_id: first.id });
    await first.write({ 'notes/a.txt': 'a' });

    const listed = await allPages(account, 'list_projects', 'projects');
    expect(listed[0].name).toBe('App 0');
    expect(listed.map(({ name }) => name).sort()).toEqual(['App 0', ...names].sort());
    const times = listed.map(({ updatedAt }) => updatedAt);
    expect(times).toEqual(times.toSorted().reverse());
    expect(await account.call('list_projects', { offset: '50' })).toMatchObject({ total: 53, nextOffset: null });
    expect(await account.call('list_projects', { offset: Number.MAX_SAFE_INTEGER })).toMatchObject({
      total: 53,
      projects: [],
    });
    expect(await account.refused('list_projects', { offset: -1 })).toMatch(/whole number/);
  });

  test('a query ignores case and accents, and has no wildcards', async () => {
    const account = await server.newAccount();
    for (const name of ['Café Zoë', 'Łódź Straße', 'ΟΔΌΣ', '100% juice', 'a_b', 'axb', 'Hi! C:\\x']) {
      await account.project(name);
    }
    const expected = {
      CAFE: ['Café Zoë'],
      'zoe cafe\u0301': ['Café Zoë'],
      'lodz strasse': ['Łódź Straße'],
      οδος: ['ΟΔΌΣ'],
      '%': ['100% juice'],
      _: ['a_b'],
      '!': ['Hi! C:\\x'],
      '\\': ['Hi! C:\\x'],
      "' or 1=1 --": [],
    };
    for (const [query, names] of Object.entries(expected)) expect(await namesIn(account, query), query).toEqual(names);
  });
});

describe('settings', () => {
  test('a new name is found by queries, and leaves the slug and the files', async () => {
    const account = await server.newAccount();
    const project = await account.project('Before');
    const html = await readText(project, 'index.html');
    const renamed = await project.call('update_project', { name: 'Après' });
    expect(renamed.project).toMatchObject({ name: 'Après', slug: project.slug, version: 1 });
    expect([await namesIn(account, 'apres'), await namesIn(account, 'before')]).toEqual([['Après'], []]);
    expect(await readText(project, 'index.html')).toBe(html);
  });

  test('knowledge is kept by null and cleared by ""', async () => {
    const project = await server.owner.project();
    const after = async (knowledge) => (await project.call('update_project', { knowledge })).project.knowledge;
    expect(await after('Warm.\r\nBrief 🙂')).toBe('Warm.\r\nBrief 🙂');
    expect(await after(null)).toBe('Warm.\r\nBrief 🙂');
    expect(await after('')).toBe('');
  });
});

describe('the trash', () => {
  const restore = (account, id) => account.rest('POST', `/trash/${id}/restore`);
  const trashOf = async (account) => (await account.rest('GET', '/trash')).json.projects.map(({ id }) => id);

  test('is listed in pages, each app once', async () => {
    const account = await server.newAccount();
    const first = await account.project();
    const copy = async () =>
      (await account.call('create_project', { name: 'Copy', from_project_id: first.id })).project.id;
    const ids = await Promise.all(Array.from({ length: 52 }, copy));
    await Promise.all(ids.map((id) => account.call('delete_project', { project_id: id })));
    const page = async (offset) => (await account.rest('GET', `/trash?offset=${offset}`)).json;
    const pages = [await page(0), await page(50)];
    expect(pages).toMatchObject([
      { total: 52, nextOffset: 50 },
      { total: 52, nextOffset: null },
    ]);
    expect(pages.flatMap(({ projects }) => projects.map(({ id }) => id)).sort()).toEqual(ids.sort());
  });

  test('a deleted project goes offline, and comes back whole and unpublished', async () => {
    const account = await server.newAccount();
    const project = await account.project();
    await project.write({ 'notes/a.txt': 'kept' });
    const { url } = await project.call('publish_project');
    const statuses = async () => [(await server.visit(url)).status, (await server.visit(project.previewUrl)).status];
    expect(await statuses()).toEqual([200, 200]);

    await project.call('delete_project');
    expect(await statuses()).toEqual([404, 404]);
    expect([await namesIn(account), await trashOf(account)]).toEqual([[], [project.id]]);
    expect(await project.refused('publish_project')).toMatch(/not found/);
    expect((await restore(server.owner, project.id)).status).toBe(404);

    expect((await restore(account, project.id)).json.project).toMatchObject({ version: 2, url: null });
    expect(await statuses()).toEqual([404, 200]);
    expect(await notesOf(project)).toEqual({ 'notes/a.txt': 'kept' });
    expect(await trashOf(account)).toEqual([]);
    expect((await project.call('publish_project')).url).toBe(url);
  });

  test('it keeps a project for 30 days', async () => {
    const account = await server.newAccount();
    const project = await account.project();
    await project.call('delete_project');
    const deletedDaysAgo = (days) =>
      server
        .db()
        .updateTable('projects')
        .set({ deletedAt: Date.now() - days * 86_400_000 })
        .where('id', '=', project.id)
        .execute();
    await deletedDaysAgo(29);
    expect(await trashOf(account)).toEqual([project.id]);
    await deletedDaysAgo(31);
    expect(await trashOf(account)).toEqual([]);
    expect((await restore(account, project.id)).status).toBe(404);
  });
});
