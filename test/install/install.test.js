import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { send } from '../support/http.js';
import { officialClients, runMainJob } from '../support/main-job.js';
import { checkout, readmeCommands } from '../support/manual.js';
import { commandLine, usersEnv as env, scratchFolder } from '../support/process.js';

const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env });
const npm = (cwd, ...args) => run(cwd, 'npm', ...args, '--no-audit', '--no-fund', '--prefer-offline');

// The last commit, cloned so that packing never rebuilds the checkout's own `dist`.
const clone = mkdtempSync(join(tmpdir(), 'setherion-'));
beforeAll(() => run(clone, 'git', 'clone', '--quiet', checkout, '.'));
afterAll(() => rmSync(clone, { recursive: true, force: true }));

const npmStart = [...readmeCommands()[0], '--prefix', clone, '--silent', '--'];

test("the README's first command takes a fresh clone to a server, which ends when npm is told to", async () => {
  const setherion = await commandLine({ command: npmStart });
  const server = await setherion.serve();
  expect((await send(`${server.url}/healthz`)).status).toBe(200);
  // This resolves once no process holds npm's output any more.
  await server.stop('SIGTERM');
  await expect(send(`${server.url}/healthz`)).rejects.toThrow('ECONNREFUSED');

  const { stdout } = await setherion.run(['key', 'create'], { SETHERION_DATA_DIR: 'relative' });
  expect(stdout).toMatch(/^sth_\w+\n$/);
  expect(readdirSync(join(setherion.cwd, 'relative'))).toContain('setherion.db');
});

test.for(['scripts/build.js', 'bin/setherion.js'])('on an older Node, %s says so in one sentence', async (script) => {
  const asNode20 = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '20.19.0' })`;
  await expect(run(clone, process.execPath, '--import', asNode20, script)).rejects.toMatchObject({
    code: 1,
    stderr: 'Setherion needs Node 24, and this is Node 20.19.0: install it from https://nodejs.org.\n',
  });
});

/** Each turns the clone into something for `npm install`. */
const sources = {
  async 'a packed file'() {
    await run(clone, ...npmStart, '--version');
    await npm(clone, 'pack');
    return join(
      clone,
      readdirSync(clone).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': () => `git+${pathToFileURL(clone)}`,
};

test.for(Object.keys(sources))('installed from %s, the command runs the main job', async (source, context) => {
  const home = scratchFolder();
  writeFileSync(join(home, 'package.json'), '{}');
  await npm(home, 'install', await sources[source]());

  const browser = await launchBrowser();
  context.onTestFinished(() => browser.close());
  await runMainJob(context, {
    client: officialClients['@modelcontextprotocol/sdk'],
    browser,
    command: [join(home, 'node_modules/.bin/setherion')],
    coldCache: true,
  });
});
