// `npm start`, `npm test`, and `npm run` eval, bench and soak: installs and builds a fresh clone, then runs the task.
// This runs before anything is installed, and on Node versions older than the product needs.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { nodeIsTooOld, refuseOldNode } from '../bin/node-version.js';
import { describeSources, lockFile, once, root } from './stamps.js';

const [task, ...args] = process.argv.slice(2);
// Standard output is the command's own, so that `$(npm start --silent -- key create)` is just the key.
const toStandardError = ['ignore', 2, 2];

let child;
let stoppedBy;

function passOn(signal) {
  stoppedBy = signal;
  child?.kill(signal);
}

process.on('SIGINT', passOn).on('SIGTERM', passOn);
// npm hands its signals to a shell, which on Debian dies of them and tells nobody.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && !stoppedBy && passOn('SIGTERM'), 200).unref();

function run(command, commandArgs, options = {}) {
  child = spawn(command, commandArgs, { cwd: root, stdio: 'inherit', ...options });
  return new Promise((resolve) => {
    child.on('error', () => resolve('missing'));
    child.on('exit', (code, signal) => {
      const status = code ?? 128 + constants.signals[signal];
      // A step that was interrupted has not failed, and no other follows it.
      if (stoppedBy) process.exit(status);
      resolve(status);
    });
  });
}

function stop(sentence) {
  console.error(sentence);
  process.exit(1);
}

/** Node 24's path: this one, or conda-forge's in an ignored folder. */
async function findNode() {
  if (!nodeIsTooOld) return process.execPath;
  const folder = join(root, '.runtime');
  const node = join(folder, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  if (existsSync(node)) return node;

  for (const tool of ['micromamba', 'mamba', 'conda']) {
    const create = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      'nodejs=24',
    ];
    if ((await run(tool, ['--version'], { stdio: 'ignore' })) !== 0) continue;
    console.error(`Getting Node 24 with ${tool}, since this is Node ${process.versions.node}.`);
    if ((await run(tool, create, { stdio: toStandardError })) === 0) return node;
  }
  refuseOldNode();
}

const node = await findNode();
process.env.PATH = [dirname(node), process.env.PATH].join(delimiter);
const npm = (npmArgs, options) => run(node, [process.env.npm_execpath, ...npmArgs], options);

await once('node_modules/.installed', lockFile, async () => {
  console.error('Installing packages.');
  const install = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const status = await npm(install, { stdio: toStandardError });
  if (status !== 0) stop('Installing packages failed: check the network, then try again.');
});
await once('dist/.built', describeSources('src', 'studio', 'starter/src'), async () => {
  const status = await run(node, ['scripts/build.js'], { stdio: toStandardError });
  if (status !== 0) stop('Building Setherion failed: see the errors above.');
});

const program = { start: 'bin/setherion.js', eval: 'eval/main.ts', bench: 'bench/main.ts', soak: 'soak/main.ts' }[task];
if (program) {
  process.exitCode = await run(node, [join(root, program), ...args], { cwd: process.env.INIT_CWD });
} else {
  process.exitCode =
    (await npm(['run', '--silent', 'lint'])) ||
    (await npm(['run', '--silent', 'typecheck'])) ||
    (await run(node, ['node_modules/vitest/vitest.mjs', 'run', ...args]));
}
