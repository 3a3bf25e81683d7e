import { expect, test } from 'vitest';
import { send } from '../../support/http.js';
import { browserAt, cookieOf, tokenOf } from '../../support/person.js';
import { commandLine } from '../../support/process.js';

const password = 'a long walk home';
const browserFor = ({ url }, cookie) => browserAt({ url, visit: (path, options) => send(url + path, options) }, cookie);

test("links come from the first start and from password-link, and other programs' variables change nothing", async () => {
  const setherion = await commandLine({
    env: {
      NODE_ENV: 'production',
      BETTER_AUTH_SECRETS: 'not a list',
      BETTER_AUTH_URL: 'nonsense',
      SETHERION_SECRET: 'a'.repeat(16),
    },
  });
  const first = await setherion.serve();
  const setupUrl = first.output.stdout.match(/\S+\/link#\w+/)[0];
  await first.stop('SIGTERM');
  const env = { SETHERION_PORT: first.port };
  const server = await setherion.serve(env);
  expect(server.output.stdout).toContain('setherion password-link');
  expect(server.output.stdout).not.toContain('/link#');

  const post = (path, body) => browserFor(server).send('POST', `/api/session${path}`, body);
  async function open(link, email) {
    return browserFor(server, cookieOf(await post('/link/use', { token: tokenOf(link), email, password })));
  }
  async function printed(...args) {
    const { code, stdout } = await setherion.run(args, env);
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^\S+\n$/) });
    return stdout.trim();
  }
  await open(setupUrl, 'ada@example.com');
  expect((await post('/sign-in', { email: 'ada@example.com', password: 'a guess' })).status).toBe(401);
  await open(await printed('password-link', '--email', ' Grace@example.com'));
  const owner = await open(await printed('password-link'));
  expect((await owner.rest('GET', '/people')).json.people).toMatchObject([
    { email: 'ada@example.com', role: 'owner', hasPassword: true },
    { email: 'grace@example.com', role: 'member', hasPassword: true },
  ]);

  const reader = server.as(await printed('key', 'create', '--read-only', '--name', 'Dashboard'));
  expect((await reader.rest('POST', '/projects', { name: 'No' })).status).toBe(403);
  expect(await setherion.run(['key', 'create', '--name', ' '])).toMatchObject({
    code: 1,
    stderr: '--name is empty: give it some text.\n',
  });
  expect((await owner.rest('GET', '/keys')).json.keys).toMatchObject([
    { name: 'Dashboard', readOnly: true },
    { name: 'First start' },
  ]);
  const { stdout, stderr } = await server.stop('SIGTERM');
  expect(stdout + stderr).not.toMatch(/better.?auth/i);
  expect(stderr).toBe('');
}, 120_000);

test('the start, doctor and password-link say when sign-in is off', async () => {
  const setherion = await commandLine({ env: { SETHERION_URL: 'http://192.0.2.1:4600' } });
  const { stdout } = await (await setherion.serve()).stop('SIGTERM');
  expect(stdout).toContain('Sign-in is off');
  expect(stdout).not.toContain('/link#');
  expect((await setherion.run(['doctor'])).stdout).toMatch(/^note +Sign-in +Sign-in is off/m);
  expect(await setherion.run(['password-link'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('https'),
  });
});
