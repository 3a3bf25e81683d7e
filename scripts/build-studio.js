import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { assetFolder } from '../src/build/assets.ts';
import { describeSources, once, root } from './stamps.js';

const target = join(root, 'dist/studio');

/**
 * Builds aside, then moves each file into place, the page last, and removes none.
 * So several test runs may build at once, while servers read.
 */
function build() {
  mkdirSync(join(target, assetFolder), { recursive: true });
  const aside = mkdtempSync(`${target}-`);
  try {
    const vite = ['node_modules/vite/bin/vite.js', 'build', 'studio', '--configLoader', 'native', '--outDir', aside];
    execFileSync(process.execPath, vite, {
      cwd: root,
      stdio: ['ignore', 2, 2],
      env: { ...process.env, NODE_ENV: 'production' },
    });
    const assets = readdirSync(join(aside, assetFolder)).map((name) => assetFolder + name);
    for (const path of [...assets, 'index.html']) renameSync(join(aside, path), join(target, path));
  } finally {
    rmSync(aside, { recursive: true, force: true });
  }
}

/** Brings `dist/studio` up to date. It is also the server tests' global setup. */
export default function buildStudio() {
  return once('dist/studio/.built', describeSources('studio', 'starter/src', 'src'), build);
}
