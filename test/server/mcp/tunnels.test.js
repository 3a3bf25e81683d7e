import { describe, expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { useSetherion } from '../../support/server.js';

// The settings of docs/connecting.md. As from a tunnel, requests arrive on loopback with the public name in Host.
describe.each([
  ['https://setherion.example.com', 'https://*.example.com', 'https://bakery.example.com'],
  ['https://name.trycloudflare.com', 'http://*.localhost:4600', 'http://bakery.localhost:4600'],
])('at %s with apps at %s', (url, appsUrl, liveOrigin) => {
  const server = useSetherion({ env: { SETHERION_URL: url, SETHERION_APPS_URL: appsUrl } });

  test('an assistant is led to sign in at the public address', async () => {
    const { headers } = await server.visit('/api/mcp', { method: 'POST' });
    const [, metadataUrl] = headers['www-authenticate'].match(/resource_metadata="(.+)"/);
    expect(new URL(metadataUrl).origin).toBe(url);
    expect((await server.visit(metadataUrl)).json.resource).toBe(`${url}/api/mcp`);
    const { json } = await server.visit('/.well-known/oauth-authorization-server');
    expect(new URL(json.authorization_endpoint).origin).toBe(url);
  });

  test('a published app is served at its address', async () => {
    const project = await server.owner.project('Bakery');
    await project.write({ 'src/App.tsx': appSaying('Open') });
    const live = await project.call('publish_project');
    expect(new URL(live.url).origin).toBe(liveOrigin);
    expect(await server.visit(live.url)).toMatchObject({ status: 200, text: expect.stringContaining('/_assets/') });
  });
});
