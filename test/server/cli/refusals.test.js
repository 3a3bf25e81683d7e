import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../support/process.js';

function expectSentence({ code, stdout, stderr }, naming) {
  expect(stderr).toMatch(/^[^\n]+\.\n$/);
  expect(stderr).toContain(naming);
  expect(stderr).not.toMatch(/error of its own|hunter2/);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
}

async function occupyPort() {
  const server = createServer((_, response) => response.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { port: String(server.address().port), free: () => once(server.close(), 'close') };
}

test('a taken port is one sentence, makes nothing, and shows in doctor', async () => {
  const { port } = await occupyPort();
  const setherion = await commandLine({ env: { SETHERION_PORT: port } });
  expectSentence(await setherion.run(['serve']), `Port ${port} is taken`);
  expect(existsSync(join(setherion.installation.dataDir, 'secret'))).toBe(false);
  expect(await setherion.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^FIX +Port .*taken/m),
  });
});

test('a data folder that cannot be written is one sentence', async () => {
  const { cwd, run } = await commandLine();
  writeFileSync(join(cwd, 'file'), '');
  const env = { SETHERION_DATA_DIR: join(cwd, 'file/data') };
  expectSentence(await run([], env), env.SETHERION_DATA_DIR);
  const { code, stdout } = await run(['doctor'], env);
  expect(stdout.match(/^FIX .*/gm)).toEqual([expect.stringContaining('cannot be written')]);
  expect(code).toBe(1);
});

test('an unreachable Postgres is one sentence, without its password', async () => {
  const { port, free } = await occupyPort();
  await free();
  const { run } = await commandLine({
    env: { SETHERION_DATABASE_URL: `postgres://ada:hunter2@127.0.0.1:${port}/apps`, SETHERION_SECRET: 'a'.repeat(16) },
  });
  expectSentence(await run([]), 'check SETHERION_DATABASE_URL');
});

test.for([
  ['HOST', 'http://127.0.0.1'],
  ['PORT', '65536'],
  ['URL', 'setherion.localhost'],
  ['APPS_URL', 'http://apps.localhost'],
  ['DATABASE_URL', 'mysql://ada:hunter2@db.invalid/apps'],
  ['SECRET', 'hunter2'],
  ['MODEL_PROVIDER', 'claude'],
  ['MODEL', 'one-with-no-address'],
  ['MODEL_KEY', '“hunter2”'],
  ['MODEL_URL', 'models.invalid/v1'],
  ['EDIT_WAIT_SECONDS', '4m'],
  ['RATE_LIMIT', '-1'],
  ['ALLOWED_ORIGINS', '*'],
])('SETHERION_%s=%s is one sentence that names it', async ([name, value]) => {
  const { run } = await commandLine();
  expectSentence(await run([], { [`SETHERION_${name}`]: value }), `SETHERION_${name} `);
});

test('doctor names a bad setting, and key create a bad email', async () => {
  const { run } = await commandLine();
  const { code, stdout } = await run(['doctor'], { SETHERION_PORT: 'http' });
  expect(stdout).toMatch(/^FIX +Settings +SETHERION_PORT/m);
  expect(code).toBe(1);
  expectSentence(await run(['key', 'create', '--email', 'ada']), 'not an email address');
});

test.for(['utf16le', 'latin1'])('a .env saved as %s is one sentence', async (encoding) => {
  const { cwd, run } = await commandLine();
  writeFileSync(join(cwd, '.env'), 'SETHERION_DATA_DIR=données\n', encoding);
  expectSentence(await run([]), 'save it as UTF-8');
});

test('a .env with a byte-order mark, CRLF, quotes and ~ is read, and the shell wins over it', async () => {
  const { cwd, run } = await commandLine();
  const lines = [
    '\uFEFFSETHERION_DATA_DIR="~/mes données"',
    "# A line may end in CR alone.\rexport SETHERION_MODEL = 'large, small' ",
    'SETHERION_MODEL_PROVIDER=google # for now',
    'SETHERION_MODEL_KEY=made-up',
    'SETHERION_PORT=unread',
  ];
  writeFileSync(join(cwd, '.env'), lines.join('\r\n'));
  const { code, stdout } = await run(['doctor'], { SETHERION_DATA_DIR: undefined, HOME: cwd });
  expect(stdout).toContain(`data folder ${join(cwd, 'mes données')}.`);
  expect(stdout).toContain('Edits use large, then small (google).');
  expect(code).toBe(0);
});
