import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { officialClients, runMainJob } from '../support/main-job.js';
import { scratchFolder } from '../support/process.js';

const checkout = join(import.meta.dirname, '../..');
// `npm test` hands down variables that describe this checkout, and a user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package_|lifecycle_|config_local_prefix)|NODE_ENV$)/.test(name),
  ),
);
const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env });
const npm = (cwd, ...args) => run(cwd, 'npm', ...args, '--no-audit', '--no-fund', '--prefer-offline');

/** Each turns a clone of the last commit into something for `npm install`. */
const sources = {
  async 'a packed file'(clone) {
    await npm(clone, 'ci', '--ignore-scripts');
    await npm(clone, 'pack');
    return join(
      clone,
      readdirSync(clone).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': (clone) => `git+${pathToFileURL(clone)}`,
};

test.for(Object.keys(sources))('installed from %s, the command runs the main job', async (source, context) => {
  const clone = scratchFolder();
  const home = scratchFolder();
  await run(clone, 'git', 'clone', '--quiet', checkout, '.');
  writeFileSync(join(home, 'package.json'), '{}');
  await npm(home, 'install', await sources[source](clone));

  const browser = await launchBrowser();
  context.onTestFinished(() => browser.close());
  await runMainJob(context, {
    client: officialClients['@modelcontextprotocol/sdk'],
    browser,
    command: [join(home, 'node_modules/.bin/setherion')],
    coldCache: true,
  });
});
