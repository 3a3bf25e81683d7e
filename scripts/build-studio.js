import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { assetFolder } from '../src/build/assets.ts';
import { describeSources, once, root } from './stamps.js';

const target = join(root, 'dist/studio');

/** Builds aside, then moves each file into place, the page last, and removes none: a server may be reading. */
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
export default async function buildStudio() {
  // Vite refuses two builds at once, so processes take turns. SQLite's is a file lock that ends with its process.
  const lock = new DatabaseSync(join(root, 'node_modules/.studio-lock'), { timeout: 300_000 });
  try {
    lock.exec('BEGIN EXCLUSIVE');
    await once('dist/studio/.built', describeSources('studio', 'starter/src', 'src'), build);
  } finally {
    lock.close();
  }
}
