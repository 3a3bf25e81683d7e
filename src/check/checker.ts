import { Semaphore } from 'async-mutex';
import type { Browser } from 'playwright-core';
import { log } from '../core/log.ts';
import { findBrowser } from './find-browser.ts';
import { launch, whyNotStarted } from './launch.ts';
import type { Checker, NotRun, Visit, VisitRequest } from './types.ts';
import { visitPage } from './visit.ts';

interface CheckerOptions {
  browser?: string;
  pagesAtOnce?: number;
  idleSeconds?: number;
}

const stopped: NotRun = { notRun: 'The browser stopped in the middle of the check: try again.' };

/** One browser for the process, started by the first visit and closed when there has been none for a while. */
export function createChecker({ browser: setting, pagesAtOnce = 3, idleSeconds = 120 }: CheckerOptions): Checker {
  const pages = new Semaphore(pagesAtOnce);
  let running: Promise<Browser> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let visits = 0;
  let closed = false;

  function start(path: string): Promise<Browser> {
    const forget = () => {
      if (running === started) running = undefined;
    };
    const started = launch(path);
    started.then((browser) => browser.on('disconnected', forget), forget);
    return started;
  }

  async function stop(): Promise<void> {
    const stopping = running;
    running = undefined;
    await stopping?.then((browser) => browser.close()).catch(() => {});
  }

  async function attempt(path: string, request: VisitRequest): Promise<Visit | NotRun> {
    if (closed || request.signal.aborted) return stopped;
    running ??= start(path);
    const browser = await running.catch((error: Error) => error);
    if (browser instanceof Error) return { notRun: whyNotStarted(path, browser) };
    try {
      const visit = await visitPage(browser, request);
      return browser.isConnected() ? visit : stopped;
    } catch (error) {
      // The other lines are the browser's whole log.
      const [cause] = String(error).split('\n');
      if (!closed && !request.signal.aborted) log.warn({ cause }, 'the browser failed during a check');
      return stopped;
    }
  }

  async function visitInTurn(path: string, request: VisitRequest): Promise<Visit | NotRun> {
    visits++;
    clearTimeout(idle);
    try {
      return await pages.runExclusive(async () => {
        const first = await attempt(path, request);
        return first === stopped ? attempt(path, request) : first;
      });
    } finally {
      if (--visits === 0) idle = setTimeout(stop, idleSeconds * 1000).unref();
    }
  }

  return {
    async visit(request) {
      const { signal } = request;
      signal.throwIfAborted();
      const found = findBrowser(setting);
      if ('notRun' in found) return found;
      const { promise, resolve, reject } = Promise.withResolvers<Visit | NotRun>();
      const abort = () => reject(signal.reason);
      signal.addEventListener('abort', abort);
      visitInTurn(found.path, request).then(resolve, reject);
      return promise.finally(() => signal.removeEventListener('abort', abort));
    },

    close() {
      closed = true;
      clearTimeout(idle);
      return stop();
    },
  };
}
