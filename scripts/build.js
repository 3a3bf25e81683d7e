// Node does not run TypeScript from inside node_modules, so the installed command runs from `dist`.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { refuseOldNode } from '../bin/node-version.js';
import { root } from './stamps.js';

// `npm install` runs this too. The studio's build loads the product's code, so it is imported after the check.
refuseOldNode();
const { default: buildStudio } = await import('./build-studio.js');

rmSync(join(root, 'dist'), { recursive: true, force: true });
const { status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
if (status === 0) await buildStudio();
process.exitCode = status ?? 1;
