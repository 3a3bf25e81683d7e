import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { accountAt } from './account.js';
import { createInstallation } from './installation.js';

const fromSource = [process.execPath, join(import.meta.dirname, '../../src/cli/main.ts')];

/** An empty folder that lasts as long as the test. Concurrent tests pass their own `onTestFinished`, here and below. */
export function scratchFolder(atEnd = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'setherion-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `npm test` hands down variables that describe this checkout, and a user's shell has none of them. */
export const usersEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package_|lifecycle_|config_local_prefix)|NODE_ENV$)/.test(name),
  ),
);

/**
 * The `setherion` command as a child process, on a new installation and in an empty folder. It inherits no setting,
 * and whatever still runs at the test's end is killed.
 */
export async function commandLine({ command = fromSource, env: shared, atEnd = onTestFinished } = {}) {
  const installation = await createInstallation();
  atEnd(() => installation.remove());
  const cwd = scratchFolder(atEnd);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SETHERION_|npm_lifecycle_)/.test(name));

  function start(args, more) {
    const env = { ...Object.fromEntries(inherited), XDG_DATA_HOME: cwd, ...installation.env, ...shared, ...more };
    const child = spawn(command[0], [...command.slice(1), ...args], { cwd, env });
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output)) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
    const stop = (signal) => {
      child.kill(signal);
      return ended;
    };
    atEnd(() => stop('SIGKILL'));
    return { child, output, ended, stop };
  }

  return {
    cwd,
    installation,
    /** Runs to the end, and gives `code`, `stdout` and `stderr`. */
    run: (args, env) => start(args, env).ended,

    /** Resolves once the server has said where it runs. `key` is there on a first start. */
    async serve(env) {
      const { child, output, ended, stop } = start([], env);
      await new Promise((resolve, reject) => {
        child.stdout.on('data', () => output.stdout.includes('/api/mcp') && resolve());
        ended.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
      });
      const [, url, port] = output.stdout.match(/running at (\S+:(\d+))/);
      const key = output.stdout.match(/sth_\w+/)?.[0];
      return { url, port, key, child, output, stop, as: (apiKey) => accountAt({ url, port }, apiKey) };
    },
  };
}
