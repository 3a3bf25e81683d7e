import { exec } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../../src/core/package-root.ts';
import type { AppFiles } from './files.ts';

export const installFolder = (files: AppFiles) =>
  join(packageRoot, 'node_modules/.cache/setherion-bench', hash('sha256', files['package.json']).slice(0, 12));

/** Installs an app's packages once, and adds npm's lock file, so that Vite and Setherion build the same versions. */
export async function withPackages(files: AppFiles): Promise<AppFiles> {
  const cwd = installFolder(files);
  const lock = join(cwd, 'package-lock.json');
  if (!existsSync(lock)) {
    console.error("Installing an app's packages.");
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'package.json'), files['package.json']);
    await promisify(exec)('npm install --prefix . --include=dev --ignore-scripts --no-audit --no-fund', { cwd });
  }
  return { ...files, 'package-lock.json': readFileSync(lock, 'utf8') };
}
