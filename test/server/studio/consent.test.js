import { expect, test } from 'vitest';
import { newAssistant, statusWith } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, markup, signIn, submit, useBrowser } from './studio.js';

const server = useSetherion();
const newPage = useBrowser(server);

/** A client whose return address is one that this server answers. */
async function startAsking() {
  const redirect_uri = `http://127.0.0.1:${server.port}/healthz`;
  const assistant = await newAssistant(server, { client_name: markup, redirect_uris: [redirect_uri] });
  return { assistant, redirect_uri, ...(await assistant.ask({ redirect_uri })) };
}

test('a person denies, allows reading only, and disconnects; markup in the name stays text', async () => {
  const { email, password } = await signUpPerson(server);
  const { assistant, redirect_uri, location, verifier } = await startAsking();
  const page = await newPage();
  async function answer(choice) {
    await button(page, choice).click();
    await page.waitForURL(`${redirect_uri}?*`);
    return Object.fromEntries(new URL(page.url()).searchParams);
  }

  await page.goto(location.href);
  await submit(page, { Email: email, Password: password });
  await button(page, 'Allow').waitFor();
  const shown = await page.getByRole('main').textContent();
  for (const text of [markup, 'self-declared', redirect_uri, email]) expect(shown).toContain(text);
  expect(await answer('Deny')).toMatchObject({ error: 'access_denied', state: 'a b&é' });

  await page.goto(location.href);
  await page.getByLabel('Read only').check();
  // Visitors' data is the most private thing that an assistant gets, and reading it needs no more than this.
  expect(await page.getByRole('listitem').filter({ hasText: 'records' }).allTextContents()).toEqual([
    expect.stringMatching(/^\s*See .*users/),
    expect.stringMatching(/Not: Change .*users/),
  ]);
  const { code } = await answer('Allow');
  const { json: tokens } = await assistant.token({
    grant_type: 'authorization_code',
    code,
    code_verifier: verifier,
    redirect_uri,
  });
  expect(await statusWith(server, tokens)).toBe(200);

  await page.goto('/account');
  expect(await page.getByRole('listitem').filter({ hasText: markup }).textContent()).toContain('Read only');
  await button(page, 'Disconnect').click();
  await button(page.getByRole('dialog'), 'Disconnect').click();
  await page.getByText('No assistant is connected').waitFor();
  expect(await statusWith(server, tokens)).toBe(401);
});

test('a published app cannot frame the consent page', async () => {
  const { location } = await startAsking();
  const page = await newPage();
  await signIn(page, await signUpPerson(server));
  await page.goto(server.welcome.sampleUrl);

  const refused = page.waitForEvent('requestfailed', (request) => request.url() === location.href);
  await page.evaluate(
    (src) => document.body.append(Object.assign(document.createElement('iframe'), { src })),
    location.href,
  );
  expect((await refused).failure().errorText).toBe('net::ERR_BLOCKED_BY_RESPONSE');
});
