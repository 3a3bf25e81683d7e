import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

test('each version that builds has an address of its own, which leads to no other', async () => {
  const project = await server.owner.project();
  await project.write({ 'public/news.txt': 'Second' });
  await project.write({ 'public/news.txt': 'Third' });
  await project.write({ 'src/App.tsx': 'export default <' });
  const [broken, third, second] = (await project.call('list_versions')).versions;
  expect(broken).not.toHaveProperty('previewUrl');

  const news = ({ previewUrl }) => server.visit(`${previewUrl}/news.txt`);
  expect(await news(second)).toMatchObject({ text: 'Second', headers: { 'x-robots-tag': 'noindex' } });
  expect((await news(third)).text).toBe('Third');
  expect(second.previewUrl).not.toContain(/--(\w+)/.exec(project.previewUrl)[1]);
  for (const version of ['3', '02', '4', '']) {
    const previewUrl = second.previewUrl.replace('2.localhost', `${version}.localhost`);
    expect((await news({ previewUrl })).status).toBe(404);
  }

  await project.call('delete_project');
  expect((await news(second)).status).toBe(404);
});
