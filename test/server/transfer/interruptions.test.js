import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../../src/core/tree.ts';
import { heldBytes } from '../../../src/transfer/hash-entries.ts';
import { commandLine, scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { hashesOf, site, writeFiles } from './support.js';

const server = useSetherion();

const temporaryAt = (folder) => ({ TMPDIR: folder, TEMP: folder });

/** The command, behind a proxy whose `meddle` sees each request first, and takes it over by returning true. */
async function client(meddle = () => {}) {
  const proxy = createServer((incoming, response) => {
    if (meddle(incoming, response) === true) return;
    const { method, url: path, headers } = incoming;
    const forward = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request({ host: '127.0.0.1', port: server.port, method, path, headers }, forward));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const temporary = scratchFolder();
  const env = { SETHERION_URL: `http://127.0.0.1:${proxy.address().port}`, SETHERION_API_KEY: server.owner.key };
  const { run } = await commandLine({ env: { ...env, ...temporaryAt(temporary) } });
  return { run, temporary };
}

test('a file that changes during a push is remembered as it was sent, and one that vanishes is named', async () => {
  let meanwhile;
  const { run, temporary } = await client(({ url }) => url.includes('/hashes') && meanwhile?.());
  const folder = writeFiles(scratchFolder(), site);
  const { projectId } = JSON.parse((await run(['push', folder, '--json'])).stdout);
  const film = Buffer.alloc(heldBytes + 1);
  writeFiles(folder, { 'film.mp4': film });
  meanwhile = () => rmSync(join(folder, 'film.mp4'));
  expect(await run(['push', folder])).toMatchObject({ code: 1, stderr: expect.stringContaining('mp4 does not exist') });

  writeFiles(folder, { 'film.mp4': film });
  meanwhile = () => writeFiles(folder, { 'film.mp4': 'half saved' });
  expect((await run(['push', folder])).code).toBe(0);
  writeFiles(folder, { 'film.mp4': film });
  meanwhile = undefined;
  expect((await run(['push', folder])).code).toBe(0);
  expect((await hashesOf(server.owner, projectId))['film.mp4']).toBe(sha256(film));
  expect(readdirSync(temporary)).toEqual([]);
}, 60_000);

test('a download that is cut short writes nothing, and leaves nothing behind', async () => {
  const { run, temporary } = await client(({ url }, response) => {
    if (url.startsWith('/api/v1/projects/')) return false;
    response.write('PK', () => response.destroy());
    return true;
  });
  const { id } = await server.owner.project();
  const folder = join(scratchFolder(), 'copy');
  expect(await run(['pull', id, folder])).toMatchObject({ code: 1, stderr: expect.stringContaining('cut short') });
  expect([existsSync(folder), readdirSync(temporary)]).toEqual([false, []]);
}, 60_000);

test('a temporary folder that cannot be written is named, with the setting that moves it', async () => {
  const { run, temporary } = await client();
  const missing = join(temporary, 'missing');
  const { id } = await server.owner.project();
  for (const words of [
    ['push', writeFiles(scratchFolder(), site)],
    ['pull', id, scratchFolder()],
  ]) {
    const { code, stderr } = await run(words, temporaryAt(missing));
    expect([code, stderr]).toEqual([1, expect.stringContaining(`temporary folder ${missing} `)]);
    expect(stderr).toContain('TMPDIR');
  }
}, 60_000);

test('a push that is stopped leaves no copy of the files behind', async () => {
  const sending = Promise.withResolvers();
  const silent = createServer(sending.resolve);
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => silent.close());
  const temporary = scratchFolder();
  const env = { SETHERION_URL: `http://127.0.0.1:${silent.address().port}`, SETHERION_API_KEY: 'sth_x' };
  const main = join(import.meta.dirname, '../../../src/cli/main.ts');
  const child = spawn(process.execPath, [main, 'push', writeFiles(scratchFolder(), site)], {
    env: { ...env, ...temporaryAt(temporary) },
  });
  await sending.promise;
  expect(readdirSync(temporary)).toHaveLength(1);
  child.kill('SIGINT');
  const [code] = await once(child, 'exit');
  expect([readdirSync(temporary), code]).toEqual([[], 130]);
}, 60_000);
