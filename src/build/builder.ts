import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { extname, join, resolve } from 'node:path';
import { Refusal } from '../core/refusal.ts';
import type { Answers, FromWorker, Job, ToWorker } from './messages.ts';
import { createInstaller, type InstallOptions } from './packages/installer.ts';
import { pinsOfBroken } from './packages/pins.ts';
import type { Failures, InstallRequest } from './packages/shelf.ts';
import type { Builder, BuildInput } from './types.ts';

export interface BuilderOptions extends InstallOptions {
  /** Holds packages and what is built of them. It may be deleted at any time. */
  cacheDir: string;
  cacheMegabytes?: number;
  /** For one build, not counting its wait in the queue. */
  timeLimitMs?: number;
}

/** Scripts, then stylesheets, may each bring new packages to light, and a package that fails takes a round too. */
const mostInstalls = 8;

/**
 * A worker never gives memory back, so one that has grown is ended in a pause. The next build then starts with empty
 * caches, which the count of jobs keeps rare for an app that is large by itself. One usual app takes 150 MB.
 */
const retirement = { bytes: 200 * 2 ** 20, jobs: 100, pauseMilliseconds: 10_000 };

const workerFile = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/**
 * Builds one app at a time in a worker. The worker is a process and not a thread because the parsers are native code:
 * a file that overflows their stack would take a thread's whole server with it.
 */
export function createBuilder(options: BuilderOptions): Builder {
  const { cacheMegabytes = 2048, timeLimitMs = 60_000 } = options;
  const cacheDir = resolve(options.cacheDir);
  const installer = createInstaller(cacheDir, options);
  let worker: ChildProcess | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let closed = false;
  let jobs = 0;
  let retiring: NodeJS.Timeout | undefined;

  function start(): ChildProcess {
    jobs = 0;
    // V8's space for new objects and glibc's arena for each thread would hold 50 MB of garbage if left to grow.
    const child = fork(workerFile, [cacheDir, String(cacheMegabytes * 2 ** 20)], {
      serialization: 'advanced',
      execArgv: ['--max-old-space-size=1024', '--max-semi-space-size=4'],
      // The server's settings hold keys, which a build has no use for.
      env: { SystemRoot: process.env.SystemRoot, MALLOC_ARENA_MAX: '1' },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    child.on('error', () => discard(child)).on('exit', () => discard(child));
    // An idle worker must not keep the server alive; during a build the time limit's timer does.
    child.unref();
    child.channel?.unref();
    return child;
  }

  function discard(child: ChildProcess): void {
    if (worker === child) worker = undefined;
    child.kill('SIGKILL');
  }

  /** `otherwise` gives the answer when the app crashes the worker or takes too long. */
  async function run<Answer>(
    { files, read, pins }: BuildInput,
    job: Job & { failures?: Failures },
    otherwise: (why: string) => Answer,
  ) {
    if (closed) throw stopping();
    clearTimeout(retiring);
    worker ??= start();
    const child = worker;
    const outcome = Promise.withResolvers<{ answer: Answer; needs?: InstallRequest }>();
    const send = (message: ToWorker) => child.send(message);
    const abandon = (error: unknown) => {
      discard(child);
      outcome.reject(error);
    };
    const giveUp = (message: string) => {
      discard(child);
      outcome.resolve({ answer: otherwise(message) });
    };
    const onMessage = (message: FromWorker) => {
      if (message.type === 'done') {
        if (++jobs >= retirement.jobs && message.residentBytes > retirement.bytes)
          retiring = setTimeout(discard, retirement.pauseMilliseconds, child).unref();
        outcome.resolve({ answer: message.answer as Answer, needs: message.needs });
      } else if (message.type === 'failed') abandon(message.error);
      else
        Promise.try(read, message.hashes)
          .then((contents) => send({ type: 'contents', id: message.id, contents }))
          .catch(abandon);
    };
    const onExit = () => (closed ? abandon(stopping()) : giveUp(crashed));
    const timer = setTimeout(giveUp, timeLimitMs, tookTooLong(timeLimitMs));
    child.on('message', onMessage).on('exit', onExit).on('error', onExit);
    try {
      send({ ...job, files, pins });
      return await outcome.promise;
    } finally {
      clearTimeout(timer);
      child.off('message', onMessage).off('exit', onExit).off('error', onExit);
    }
  }

  /** A job that needs an install leaves the queue for it, and joins again. */
  async function enqueue<J extends Job>(input: BuildInput, job: J, otherwise: (why: string) => Answers[J['type']]) {
    let { pins } = input;
    let failures: Failures | undefined;
    for (let installs = 0; ; installs++) {
      const turn = queue.then(() => run({ ...input, pins }, { ...job, failures }, otherwise));
      queue = Promise.allSettled([turn]).then(() => {});
      const { answer, needs } = await turn;
      if (!needs || installs === mostInstalls) return answer;
      const installed = await installer.install(needs);
      pins = installed.pins ?? pins;
      failures = { ...failures, ...installed.failures };
    }
  }

  return {
    async build(input) {
      const result = await enqueue(input, { type: 'build' }, (message) => ({
        problems: [{ path: 'index.html', line: 1, message }],
      }));
      return result.site ? result : { ...result, pins: pinsOfBroken(input.pins, result.pins) };
    },
    locate: (input, frames) => enqueue(input, { type: 'locate', frames }, () => frames.map(() => undefined)),
    routes: (input, changed) =>
      enqueue(input, { type: 'routes', changedFiles: [...changed] }, () => ({ paths: ['/'], skipped: [] })),
    async close() {
      closed = true;
      installer.close();
      const child = worker;
      if (!child) return;
      child.ref();
      discard(child);
      await once(child, 'exit');
    },
  };
}

const crashed =
  'The build crashed, which a huge or very deeply nested file can cause. Simplify the files that changed last, then try again.';

function tookTooLong(limitMs: number): string {
  return `The build was stopped at its limit of ${limitMs / 1000} seconds. Remove or split very large files, then try again.`;
}

function stopping(): Refusal {
  return new Refusal('unavailable', 'The server is stopping, so the app was not built. Try again when it is back.');
}
