import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { editedPath } from './apps/edits.ts';
import type { AppFiles } from './apps/files.ts';
import { installFolder } from './apps/install.ts';
import { timed } from './scenario.ts';
import { adopt, scratchFolder } from './scratch.ts';

export interface Vite extends AsyncDisposable {
  name: string;
  /** Writes the edited file, and gives the milliseconds of the build that follows. */
  build(content: string): Promise<number>;
  /** The last build's scripts and stylesheets. */
  output(): Buffer[];
}

function writeApp(files: AppFiles): string {
  // Outside node_modules, where Tailwind and the React plugin would pass over the sources.
  const folder = scratchFolder('app');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  symlinkSync(join(installFolder(files), 'node_modules'), join(folder, 'node_modules'), 'junction');
  return folder;
}

/** Vite on a copy of the app: our own Vite's build API in a process that stays, or the app's own command. */
export async function startVite(files: AppFiles, way: 'api' | 'command'): Promise<Vite> {
  const cwd = writeApp(files);
  const assets = join(cwd, 'dist/assets');
  const builder = way === 'api' ? await warmProcess(cwd) : ownCommand(cwd);
  return {
    ...builder,
    build(content) {
      writeFileSync(join(cwd, editedPath), content);
      return builder.build();
    },
    output: () => readdirSync(assets).map((name) => readFileSync(join(assets, name))),
  };
}

async function warmProcess(cwd: string) {
  const { version } = await import('vite');
  const child = fork(join(import.meta.dirname, 'vite-process.ts'), { cwd, stdio: ['ignore', 2, 2, 'ipc'] });
  const ended = new AbortController();
  child.once('exit', () => ended.abort());
  return {
    ...adopt(child),
    name: `Vite ${version}'s API`,
    async build() {
      child.send('build');
      const [ms] = await once(child, 'message', { signal: ended.signal });
      return Number(ms);
    },
  };
}

function ownCommand(cwd: string) {
  const vite = join(cwd, 'node_modules/vite');
  const { version } = JSON.parse(readFileSync(join(vite, 'package.json'), 'utf8')) as { version: string };
  const run = () => promisify(execFile)(process.execPath, [join(vite, 'bin/vite.js'), 'build'], { cwd });
  return {
    name: `Vite ${version}'s command`,
    build: async () => (await timed(run)).ms,
    async [Symbol.asyncDispose]() {},
  };
}
