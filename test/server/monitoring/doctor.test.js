import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkProxy } from '../../../src/cli/doctor-proxy.ts';
import { readSettings } from '../../../src/core/settings.ts';
import { checkout } from '../../support/manual.js';
import { commandLine } from '../../support/process.js';
import { startSetherion } from '../../support/server.js';

test('doctor goes through the proxy, and names what is wrong with it', async () => {
  let answer;
  const proxy = createServer((incoming, outgoing) => answer(incoming, outgoing)).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const env = { SETHERION_URL: `http://localhost:${proxy.address().port}` };
  const server = await startSetherion(env);
  onTestFinished(() => server.close());
  const forward = (headersOf) => (incoming, outgoing) =>
    request({ host: '127.0.0.1', port: server.port, path: incoming.url, headers: headersOf(incoming) }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
    ).end();
  const check = () => checkProxy(readSettings(env), true);

  answer = forward(({ headers }) => headers);
  expect(await check()).toEqual({ ok: expect.stringContaining('lead to Setherion') });
  answer = forward(() => ({}));
  await expect(check()).rejects.toThrow('pass the Host header');
  answer = (_, outgoing) => outgoing.writeHead(502).end();
  await expect(check()).rejects.toThrow('answers 502, and not from Setherion');
  await once(proxy.close(), 'close');
  await expect(check()).rejects.toThrow('cannot be opened from here (ECONNREFUSED)');
});

test('doctor notices a proxy that the settings leave out', async () => {
  const settings = readSettings({ SETHERION_URL: 'https://localhost' });
  expect((await checkProxy(settings, false)).note).toContain('SETHERION_PROXIES');
  expect((await checkProxy({ ...settings, proxies: 1 }, false)).note).toContain('was not tried');
});

test('doctor notes a misspelt setting, and does not show its value', async () => {
  const { run } = await commandLine();
  const env = { SETHERION_DATABSE_URL: 'postgres://ada:hunter2@localhost/apps', SETHERION_API_KEY: 'sth_unused' };
  const { stdout } = await run(['doctor'], env);
  expect(stdout).toMatch(/^note +Settings +SETHERION_DATABSE_URL is not a setting, .* is SETHERION_DATABASE_URL\.$/m);
  expect(stdout).not.toMatch(/hunter2|API_KEY/);
});

test('doctor ends quietly when its reader has left, as head does', async () => {
  const intoHead = ['bash', '-o', 'pipefail', '-c', '"$@" | head -n 1', 'bash'];
  const { run } = await commandLine({ command: [...intoHead, process.execPath, join(checkout, 'src/cli/main.ts')] });
  expect(await run(['doctor'], { SETHERION_PORT: '0' })).toMatchObject({ code: 0, stderr: '' });
});

if (process.env.TEST_ENGINE === 'postgres') {
  test('doctor refuses a Postgres that could lose acknowledged writes', async () => {
    const { run, installation } = await commandLine();
    const url = `${installation.env.SETHERION_DATABASE_URL}?options=-c%20synchronous_commit%3Doff`;
    const { code, stdout } = await run(['doctor'], { SETHERION_DATABASE_URL: url });
    expect(stdout).toMatch(/^FIX +Postgres +Postgres acknowledges writes .* synchronous_commit on\.$/m);
    expect(code).toBe(1);
  });
}
