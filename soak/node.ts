import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { adopt, scratchFolder } from '../bench/scratch.ts';
import { spawnSetherion } from '../bench/server.ts';
import { isHealthy } from './ports.ts';
import type { Report } from './report.ts';
import { comesTrue } from './waiting.ts';

export interface Launch {
  source: boolean;
  settings: object;
  report: Report;
}

/** Shortens each of the many restarts. */
const compileCache = scratchFolder('compiled');

export type Node = Awaited<ReturnType<typeof startNode>>;

/** A server process with a data folder and a port that it keeps through restarts. */
export async function startNode(url: string, port: number, { source, settings: shared, report }: Launch) {
  const folder = scratchFolder('node');
  const settings = {
    ...shared,
    NODE_COMPILE_CACHE: compileCache,
    SETHERION_URL: url,
    SETHERION_PORT: String(port),
    SETHERION_DNS_SERVERS: 'off',
  };
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let isWanted = false;

  async function start(): Promise<void> {
    const started = spawnSetherion(['serve'], folder, { source, settings });
    let lastLines: string[] = [];
    createInterface(started.stderr).on('line', (line) => {
      lastLines = [...lastLines.slice(-20), line];
      report.logged(line);
    });
    started.stdout.resume();
    adopt(started);
    child = started;
    isWanted = true;
    exited = once(started, 'exit').then(async ([code, signal]) => {
      if (!isWanted) return;
      // Its last words may still be in the pipe.
      await sleep(500);
      report.violation('servers stay up', [`A server ended by itself (${signal ?? code}).`, ...lastLines].join('\n'));
    });
    const hasAnswered = await comesTrue(120, () => started.exitCode !== null || isHealthy(url, port));
    if (!hasAnswered || started.exitCode !== null) throw new Error('A server did not start.');
  }

  async function stop(signal: NodeJS.Signals): Promise<void> {
    isWanted = false;
    child.kill(signal);
    await exited;
  }

  await start();
  return {
    port,
    async restart(signal: NodeJS.Signals) {
      await stop(signal);
      await start();
    },
    async pause(milliseconds: number) {
      child.kill('SIGSTOP');
      await sleep(milliseconds);
      child.kill('SIGCONT');
    },
    async createKey(email: string): Promise<string> {
      const command = spawnSetherion(['key', 'create', '--email', email], folder, { source, settings });
      const [key, complaint] = await Promise.all([text(command.stdout), text(command.stderr)]);
      if (!key) throw new Error(`No key was made: ${complaint}`);
      return key.trim();
    },
    [Symbol.asyncDispose]: () => stop('SIGKILL'),
  };
}
