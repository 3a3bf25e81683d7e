import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

test('pages come with their guards, and with assets of this server that can be kept', async () => {
  const { status, headers, text } = await server.visit('/projects/some.json');
  expect(status).toBe(200);
  expect(headers).toMatchObject({
    'cache-control': 'no-cache',
    'x-frame-options': 'DENY',
    'referrer-policy': 'same-origin',
  });
  expect(headers['content-security-policy'].split('; ')).toEqual(
    expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
  );
  const assets = [...text.matchAll(/(?:src|href)="(.+?)"/g)].map(([, path]) => path);
  expect(assets.length).toBeGreaterThan(1);
  for (const path of assets) {
    expect(path).toMatch(/^\/_assets\//);
    expect((await server.visit(path)).headers['cache-control']).toContain('immutable');
  }
});

test.for(['/api/nothing', '/api/v1/nothing', '/.well-known/nothing', '/authorize', '/.built'])(
  '%s is no page',
  async (path) => {
    const { status, json } = await server.visit(path, { headers: { accept: 'text/html' } });
    expect([status, json.code]).toEqual([404, 'not_found']);
  },
);

test('the sample has a picture from the first start, with no browser', async () => {
  const [{ id, thumbnailUrl }] = (await server.owner.call('list_projects')).projects;
  const picture = await (await fetch(thumbnailUrl)).bytes();
  expect(await sharp(picture).metadata()).toMatchObject({ format: 'jpeg', width: 480, height: 300 });
  expect(JSON.stringify(await server.owner.call('list_files', { project_id: id }))).not.toContain('thumbnail');
});
