import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Fault, Frame } from './types.ts';

/** The part of the DevTools protocol's remote object that is read here. */
interface Remote {
  value?: unknown;
  description?: string;
  subtype?: string;
  preview?: { properties: { name: string; value?: string }[] };
}

const mostEntries = 50;

const networkError = /Failed to fetch|Network ?Error|Failed to load|WebSocket|no supported source|^(Progress)?Event\b/i;
const missingData = /Cannot (read propert|destructure|convert undefined)|is not iterable/;
const missingLibrary = /is not (defined|a function|a constructor)/;

function textOf({ value, description, subtype, preview }: Remote): string {
  if (!preview || subtype === 'error') return description ?? String(value);
  return `${description} { ${preview.properties.map((entry) => `${entry.name}: ${entry.value}`).join(', ')} }`;
}

export type Watch = Awaited<ReturnType<typeof watch>>;

/** Records what goes wrong in a page, and keeps apart what the shut network explains. */
export async function watch(page: Page, origin: string) {
  const faults: Fault[] = [];
  const consoleErrors = new Set<string>();
  /** An address that the page wanted and could not have, for each kind of thing. */
  const missed: { script?: string; data?: string; anything?: string } = {};
  const scripts = new Map<string, string>();
  const seen: { excuse?: string; leftFor?: string; crashed?: true } = {};

  const isOutside = (url: string) => /^(http|ws)s?:/.test(url) && !url.startsWith(`${origin}/`);
  const withoutStack = (text: string) => text.replace(/\n +at .*/g, '').replaceAll(origin, '');

  function frameAt(url: string | undefined, line: number, column: number): Frame[] {
    if (!url?.startsWith(`${origin}/`)) return [];
    return [{ path: new URL(url).pathname.slice(1), line, column }];
  }

  function addError(text: string, stack = text, thrownAt: Frame[] = []): void {
    const message = withoutStack(text);
    const excuse =
      (networkError.test(message) && (missed.data ?? missed.script ?? missed.anything)) ||
      (missingData.test(message) && (missed.data ?? missed.script)) ||
      (missingLibrary.test(message) && missed.script);
    if (excuse) seen.excuse ??= excuse;
    if (excuse || faults.length >= mostEntries || faults.some((fault) => fault.message === message)) return;
    const frames = [...stack.matchAll(/^ +at .*?(http:\/\/\S+):(\d+):(\d+)\)?$/gm)].flatMap(([, url, line, column]) =>
      frameAt(url, Number(line), Number(column)),
    );
    faults.push({ message, frames: [...frames, ...thrownAt] });
  }

  function addConsoleError(text: string): void {
    if (consoleErrors.size < mostEntries) consoleErrors.add(withoutStack(text));
  }

  function addMissed(url: string, type: string): void {
    const { host } = new URL(url);
    missed.anything ??= host;
    if (type === 'script') missed.script ??= host;
    if (['fetch', 'xhr', 'eventsource', 'websocket'].includes(type)) missed.data ??= host;
  }

  page.on('crash', () => {
    seen.crashed = true;
  });
  page.on('websocket', (socket) => addMissed(socket.url(), 'websocket'));
  page.on('request', (request) => {
    if (!isOutside(request.url())) return;
    addMissed(request.url(), request.resourceType());
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) seen.leftFor = request.url();
  });
  page.on('response', (response) => {
    if (response.status() < 400 || response.url().endsWith('/favicon.ico')) return;
    addConsoleError(`${response.url()} answered ${response.status()}.`);
  });

  const session = await page.context().newCDPSession(page);
  session.on('Debugger.scriptParsed', ({ scriptId, url }) => url && scripts.set(scriptId, url));
  session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text, url, lineNumber, columnNumber } }) =>
    addError(exception ? textOf(exception) : text, undefined, frameAt(url, lineNumber + 1, columnNumber + 1)),
  );
  session.on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (type === 'error') addConsoleError(args.map(textOf).join(' '));
  });
  // A page that is looping can no longer turn the debugger on, so it is on from the start, deaf to `debugger`.
  await Promise.all([
    session.send('Runtime.enable'),
    session.send('Debugger.enable'),
    session.send('Debugger.setBreakpointsActive', { active: false }),
  ]);

  return {
    faults,
    consoleErrors,
    missed,
    seen,
    addError,
    session,
    /** Where a page that does not answer is spending its time. */
    interrupt(): Promise<Frame[]> {
      const paused = new Promise<Frame[]>((resolve) =>
        session.once('Debugger.paused', ({ callFrames }) =>
          resolve(
            callFrames
              .slice(0, 40)
              .flatMap(({ location: { scriptId, lineNumber, columnNumber = 0 } }) =>
                frameAt(scripts.get(scriptId), lineNumber + 1, columnNumber + 1),
              ),
          ),
        ),
      );
      session.send('Debugger.pause').catch(() => {});
      return Promise.race([paused, sleep(700, [])]);
    },
  };
}
