import { describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';

describe.each([
  [{ SETHERION_URL: 'https://build.localhost' }, 'https://shop.build.localhost', 'www'],
  [{ SETHERION_URL: 'https://www.build.localhost:8443' }, 'https://shop.build.localhost:8443', 'www'],
  [
    { SETHERION_URL: 'https://studio.apps.localhost', SETHERION_APPS_URL: 'http://*.apps.localhost:81' },
    'http://shop.apps.localhost:81',
    'studio',
  ],
])('with %j', (env, appUrl, reserved) => {
  const server = useSetherion({ env });

  test(`apps live at addresses like ${appUrl}, and ${reserved} is reserved`, async () => {
    const project = await server.owner.project('Shop');
    expect(project.studioUrl).toBe(`${env.SETHERION_URL}/projects/${project.id}`);
    expect((await project.call('publish_project')).url).toBe(appUrl);
    for (const address of [appUrl, project.previewUrl]) {
      expect((await server.visit(address)).text).toContain('<title>Shop</title>');
    }
    expect((await server.visit('/healthz')).json).toEqual({ ok: true });
    expect(await project.refused('update_project', { slug: reserved })).toMatch(/reserved/);
    expect((await server.owner.project(reserved)).slug).not.toBe(reserved);
  });

  test('the host without www leads to the platform', async () => {
    const { status, headers } = await server.visit(`${env.SETHERION_URL.replace('www.', '')}/healthz?a=1`);
    const redirects = env.SETHERION_URL.includes('www.');
    expect([status, headers.location]).toEqual(
      redirects ? [308, `${env.SETHERION_URL}/healthz?a=1`] : [200, undefined],
    );
  });
});
