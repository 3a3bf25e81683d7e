// `npm start` and `npm test`: takes a fresh clone to a running server or a test run.
// This runs before anything is installed, and on Node versions older than the product needs.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = join(dirname(fileURLToPath(import.meta.url)), '..');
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
  if (Number.parseInt(process.versions.node, 10) >= 24) return process.execPath;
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
  stop(`Setherion needs Node 24, and this is Node ${process.versions.node}: install it from https://nodejs.org.`);
}

/** Does a step unless its stamp shows that it was done for the same inputs. */
async function once(stamp, inputs, failure, step) {
  const digest = createHash('sha256').update(inputs).digest('hex');
  const file = join(root, stamp);
  if (existsSync(file) && readFileSync(file, 'utf8') === digest) return;
  if ((await step()) !== 0) stop(failure);
  writeFileSync(file, digest);
}

function describeFiles(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => `${name} ${statSync(join(root, folder, name)).mtimeMs}`)
    .join('\n');
}

const node = await findNode();
process.env.PATH = [dirname(node), process.env.PATH].join(delimiter);
const npm = (npmArgs, options) => run(node, [process.env.npm_execpath, ...npmArgs], options);
const lockFile = readFileSync(join(root, 'package-lock.json'), 'utf8');

await once(
  'node_modules/.installed',
  lockFile,
  'Installing packages failed: check the network, then try again.',
  () => {
    console.error('Installing packages.');
    return npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
      stdio: toStandardError,
    });
  },
);
await once('dist/.built', lockFile + describeFiles('src'), 'Building Setherion failed: see the errors above.', () =>
  run(node, ['scripts/build.js'], { stdio: toStandardError }),
);

if (task === 'start') {
  process.exitCode = await run(node, [join(root, 'bin/setherion.js'), ...args], { cwd: process.env.INIT_CWD });
} else {
  process.exitCode =
    (await npm(['run', '--silent', 'lint'])) ||
    (await npm(['run', '--silent', 'typecheck'])) ||
    (await run(node, ['node_modules/vitest/vitest.mjs', 'run', ...args]));
}
