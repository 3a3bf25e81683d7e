import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../../support/browser.js';
import { signInOwner, signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { everythingStored } from '../../support/stored.js';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

describe.each([
  ['studio.example.localhost', 'example.localhost', '__Host-setherion_session'],
  ['localhost', 'localhost', 'setherion_session'],
])('with the platform at %s and apps under %s', (host, parent, cookieName) => {
  const server = useSetherion();

  test('a published app cannot read the cookie, plant one or act with it', async () => {
    const url = `http://${host}:${server.port}`;
    await server.restart({ SETHERION_URL: url, SETHERION_APPS_URL: `http://*.${parent}:${server.port}` });
    const moved = { ...server, url, visit: (path, options) => server.visit(url + path, options) };
    const [{ email, password }, author] = [await signInOwner(moved), await signUpPerson(moved)];
    const [{ url: appUrl }] = (
      await author.rest('GET', '/projects', undefined, { authorization: `Bearer ${server.owner.key}` })
    ).json.projects;

    const context = await browser.newContext();
    const [studio, app] = [await context.newPage(), await context.newPage()];
    await studio.goto(`${url}/healthz`);
    const signedIn = () => studio.evaluate(async () => (await (await fetch('/api/session')).json()).account?.email);
    await app.goto(appUrl);
    const plant = () =>
      app.evaluate(
        ({ cookie, domains }) => {
          const bare = cookie.replace('__Host-', '');
          for (const pair of [bare, `__Host-${bare}`, `=__Host-${bare}`, `\u00a0__Host-${bare}`]) {
            for (const domain of domains) {
              for (const rest of ['Path=/', 'Path=/; Secure', 'Path=/api; Secure']) {
                // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API would refuse these sooner.
                document.cookie = `${pair}; Domain=${domain}; ${rest}`;
              }
            }
          }
        },
        { cookie: author.cookie, domains: [parent, host] },
      );

    await plant();
    expect(await signedIn()).toBeUndefined();
    await studio.evaluate(
      (body) => fetch('/api/session/sign-in', { method: 'POST', body }),
      JSON.stringify({ email, password }),
    );
    await plant();
    expect(await signedIn()).toBe(email);

    const own = (await context.cookies()).filter(({ domain }) => domain === host);
    expect(own).toMatchObject([{ name: cookieName, httpOnly: true }]);
    expect(await app.evaluate(() => document.cookie)).not.toContain(own[0].value);

    const before = await everythingStored(server);
    const requests = [
      ['/api/v1/projects', { name: 'Planted' }],
      ['/api/v1/keys', { name: 'Planted' }],
      ['/api/session/sign-out', {}],
      ['/api/session/sign-in', { email: author.email, password: author.password }],
    ];
    const outcome = await app.evaluate(
      async ({ url, requests }) => {
        for (const [path, body] of requests) {
          await fetch(url + path, {
            method: 'POST',
            mode: 'no-cors',
            credentials: 'include',
            body: JSON.stringify(body),
          });
        }
        return fetch(`${url}/api/v1/keys`, { credentials: 'include' }).then(
          () => 'read',
          () => 'blocked',
        );
      },
      { url, requests },
    );
    expect(outcome).toBe('blocked');
    const [navigation] = await Promise.all([
      app.waitForResponse((response) => response.request().isNavigationRequest()),
      app.evaluate((address) => location.assign(address), `${url}/api/v1/keys`),
    ]);
    expect((await navigation.request().allHeaders()).cookie).toContain(own[0].value);
    expect(navigation.status()).toBe(401);
    expect(await everythingStored(server)).toEqual(before);
    expect(await signedIn()).toBe(email);
    await context.close();
  });
});
