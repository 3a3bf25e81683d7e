import { expect, test } from 'vitest';
import { expectAccessibleInBothLooks } from '../../support/accessibility.js';
import { newAssistant } from '../../support/oauth.js';
import { signInOwner } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, signIn, useBrowser } from './studio.js';

const server = useSetherion();
const newPage = useBrowser(server);

test('every page passes axe and fits the screen, wide and light, and narrow and dark', async () => {
  const owner = await signInOwner(server);
  const assistant = await newAssistant(server, { client_name: 'Claude Code' });
  await assistant.connect(owner);
  await owner.rest('POST', '/keys', { name: 'Unbroken'.repeat(7), read_only: true, expires_in_days: 30 });
  const invitation = (await owner.rest('POST', '/invitations', {})).json.url;
  const broken = await server.owner.project('Book club');
  await broken.write({ 'src/App.tsx': 'export default <' });
  const page = await newPage();

  async function visit(address, title) {
    await page.goto(address);
    await heading(page, title);
    await page.waitForFunction(() => !document.querySelector('[aria-label=Loading]'));
    await expectAccessibleInBothLooks(page);
  }

  await visit('/sign-in', 'Sign in');
  await visit(invitation, 'You are invited');
  await visit('/link#wrong', 'This link did not work');
  await signIn(page, owner);
  await visit((await assistant.ask()).location.href, 'Connect this assistant?');
  await visit('/', 'Your apps');
  await visit(broken.studioUrl, 'Book club');
  await visit('/connect', 'Connect an AI assistant');
  await visit('/people', 'People');
  await visit('/model', 'Model');
  await (await server.owner.project('Unbroken'.repeat(7))).call('delete_project');
  await visit('/trash', 'Trash');
  await owner.rest('POST', '/model', { provider: 'openai-compatible', models: ['never-asked'], url: server.url });
  await visit('/model', 'Usage');
  await visit('/', 'What do you want to build?');
  await visit('/account', 'Account');
  await button(page, 'New key').click();
  await page.getByLabel('Name').fill('Laptop');
  await expectAccessibleInBothLooks(page);
  await button(page, 'Make key').click();
  await heading(page, 'Copy your key now');
  await expectAccessibleInBothLooks(page);
}, 180_000);

test('the connect page gives each assistant this address, or says that it cannot reach it', async () => {
  const url = `${server.url}/api/mcp`;
  const page = await newPage();
  await signIn(page, await signInOwner(server));
  await page.getByRole('link', { name: 'Connect', exact: true }).click();
  async function open(name) {
    await page.getByRole('tab', { name, exact: true }).click();
    return page.getByRole('tabpanel', { name, exact: true });
  }
  const line = async (name) => (await open(name)).locator('code').textContent();
  const link = async (name) => new URL(await (await open(name)).getByRole('link').getAttribute('href'));

  expect(await line('Claude Code')).toBe(`claude mcp add --transport http setherion ${url}`);
  expect(await line('Gemini CLI')).toBe(`gemini mcp add --transport http setherion ${url}`);
  expect(await line('Codex')).toBe(`codex mcp add setherion --url ${url}`);
  expect(JSON.parse(await line('Claude Desktop')).mcpServers.setherion.args).toContain(url);
  expect(JSON.parse(atob((await link('Cursor')).searchParams.get('config')))).toEqual({ url });
  const { search } = await link('VS Code');
  expect(JSON.parse(decodeURIComponent(search.slice(1)))).toEqual({ name: 'setherion', type: 'http', url });
  for (const name of ['Claude', 'ChatGPT']) expect(await (await open(name)).textContent()).toContain('cannot reach');
});
