import { type ChildProcess, fork } from 'node:child_process';
import { extname, join } from 'node:path';
import type { InstallRequest, InstallResult } from './shelf.ts';

export interface InstallOptions {
  /** For one install, not counting its wait for a turn. */
  installLimitMs?: number;
  npmCredentials?: boolean;
  /** Where npm's own configuration is read from. */
  environment?: NodeJS.ProcessEnv;
}

export interface InstallOrder {
  request: InstallRequest;
  cacheDir: string;
  npmCredentials: boolean;
}

const installFile = join(import.meta.dirname, 'npm', `install${extname(import.meta.filename)}`);
const mostAtOnce = 3;

/** Each install is a process that ends, which gives back the memory that the registry's answers took. */
export function createInstaller(cacheDir: string, options: InstallOptions) {
  const { installLimitMs = 180_000, npmCredentials = false, environment = process.env } = options;
  const env = Object.fromEntries(Object.entries(environment).filter(([name]) => !name.startsWith('SETHERION_')));
  const running = new Map<ChildProcess, Promise<InstallResult>>();
  let closed = false;

  async function install(request: InstallRequest): Promise<InstallResult> {
    while (running.size >= mostAtOnce) await Promise.race(running.values());
    if (closed) return { failures: {} };
    const child = fork(installFile, {
      env,
      execArgv: ['--max-old-space-size=1536'],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const { promise, resolve } = Promise.withResolvers<InstallResult>();
    const fail = (why: string) => {
      resolve({ failures: Object.fromEntries(request.blamed.map((name) => [name, `Installing "${name}" ${why}`])) });
    };
    const crashed = () => fail("broke off. Try again, and if that fails too, see the server's log.");
    const tooLong = `was stopped at its limit of ${installLimitMs / 1000} seconds, so the npm registry may be slow or down. Try again later.`;
    const timer = setTimeout(fail, installLimitMs, tooLong);
    child.on('message', resolve).on('close', crashed).on('error', crashed);
    child.send({ request, cacheDir, npmCredentials } satisfies InstallOrder);
    const result = promise.finally(() => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      running.delete(child);
    });
    running.set(child, result);
    return result;
  }

  return {
    install,
    close() {
      closed = true;
      for (const child of running.keys()) child.kill('SIGKILL');
    },
  };
}
