import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
const addressOf = (slug) => `http://${slug}.localhost:${server.port}`;
const setSlug = async (project, slug) => (await project.call('update_project', { slug })).project.slug;

test('projects of one name, made at once, get a slug each', async () => {
  const slugs = (await Promise.all([1, 2, 3, 4].map(() => server.owner.project('Twin')))).map(({ slug }) => slug);
  expect(new Set(slugs).size).toBe(4);
  expect(slugs).toContain('twin');
});

test('www is reserved, and a slug must fit in an address', async () => {
  const project = await server.owner.project('www');
  expect(project.slug).toMatch(/^www-/);
  expect(await project.refused('update_project', { slug: 'WWW' })).toMatch(/reserved/);
  for (const slug of ['', 'a.b', '-a', 'a b', 'é', 'preview--a', 'x'.repeat(64)]) {
    expect(await project.refused('update_project', { slug }), slug).toMatch(/cannot be part of an address/);
  }
  expect(await setSlug(project, ' My-Shop ')).toBe('my-shop');
});

test('a refused slug leaves the other settings of that call unsaved', async () => {
  const [holder, other] = [await server.owner.project('Holder'), await server.owner.project('Other')];
  expect(await other.refused('update_project', { slug: holder.slug, name: 'New' })).toMatch(/your project "Holder"/);
  expect((await other.call('get_project')).project).toMatchObject({ name: 'Other', slug: 'other' });
});

test('a slug never passes to another account', async () => {
  const mine = await server.owner.project('Bakery');
  const stranger = await server.newAccount();
  const theirs = await stranger.project('Bakery');
  const ask = (slug) => theirs.refused('update_project', { slug });
  expect(await ask('bakery')).toMatch(/is taken/);
  await setSlug(mine, 'bread');
  expect(await ask('bakery')).toMatch(/is taken/);
  await mine.call('delete_project');
  expect(await ask('bread')).toMatch(/is taken/);
  expect((await stranger.project('Bread')).slug).toMatch(/^bread-/);
});

test('old slugs redirect to the newest, and one can be taken back', async () => {
  const project = await server.owner.project('First');
  await project.call('publish_project');
  const answerAt = async (slug) => {
    const { status, headers } = await server.visit(`${addressOf(slug)}/menu/42?table=3`);
    return headers.location ? [status, headers.location, headers['cache-control']] : status;
  };
  const movedTo = (slug) => [308, `${addressOf(slug)}/menu/42?table=3`, 'no-store'];
  expect(await answerAt('first')).toBe(200);
  await setSlug(project, 'second');
  expect(await answerAt('first')).toEqual(movedTo('second'));
  await setSlug(project, 'third');
  expect([await answerAt('first'), await answerAt('second')]).toEqual([movedTo('third'), movedTo('third')]);
  await setSlug(project, 'first');
  expect([await answerAt('first'), await answerAt('third')]).toEqual([200, movedTo('first')]);
});

test('an account can give the slug of a deleted project to another, and still restore the first', async () => {
  const old = await server.owner.project('Shop');
  await old.call('delete_project');
  const successor = await server.owner.project('Successor');
  await setSlug(successor, 'shop');
  await successor.call('publish_project');
  expect((await server.owner.rest('POST', `/trash/${old.id}/restore`)).json.project.slug).toMatch(/^shop-/);
  await old.call('publish_project');
  expect((await server.visit(addressOf('shop'))).text).toContain('<title>Successor</title>');
});

test('of projects that ask for one old slug at once, one gets it and the others get a sentence', async () => {
  await setSlug(await server.owner.project('Wanted'), 'moved-on');
  const rivals = await Promise.all([1, 2, 3, 4].map(() => server.owner.project('Rival')));
  const answers = await Promise.all(
    rivals.map(({ id }) => server.owner.rest('PATCH', `/projects/${id}`, { slug: 'wanted' })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
});
