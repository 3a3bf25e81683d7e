import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { isBackendRefusal } from '../backend/http/api.ts';
import type { Frame } from '../core/problem.ts';
import type { Gate } from './gate.ts';
import { caughtMark } from './in-page.ts';
import { watchOutside } from './outside.ts';
import type { Fault } from './types.ts';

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
const missingLibrary = /is not defined/;
const slipInCode = /^(Type|Reference|Range|Syntax)Error|Minified React error/;

function textOf({ value, description, subtype, preview }: Remote): string {
  if (!preview || subtype === 'error') return description ?? String(value);
  return `${description} { ${preview.properties.map((entry) => `${entry.name}: ${entry.value}`).join(', ')} }`;
}

export type Watch = Awaited<ReturnType<typeof watch>>;

/** Records what goes wrong in a page, and keeps apart what the shut network explains. */
export async function watch(page: Page, gate: Gate) {
  const { origin } = gate;
  const session = await page.context().newCDPSession(page);
  const { missed, busyAt } = await watchOutside(page, session, gate);
  const faults: Fault[] = [];
  const consoleErrors = new Set<string>();
  const scripts = new Map<string, string>();
  const seen: { excuse?: string; crashed?: true } = {};

  const withoutStack = (text: string) => text.replace(/\n +at .*/g, '').replaceAll(origin, '');

  function frameAt(url: string | undefined, line: number, column: number): Frame[] {
    if (!url?.startsWith(`${origin}/`)) return [];
    return [{ path: new URL(url).pathname.slice(1), line, column }];
  }

  function addError(text: string, how: 'thrown' | 'rejected' | 'caught', stack = text, thrownAt: Frame[] = []): void {
    const message = withoutStack(text);
    const script = missed.scripts[0] && new URL(missed.scripts[0]).host;
    // An app may answer a failed request with an error in its own words.
    const mayBeRethrown = how === 'rejected' || (how === 'caught' && !slipInCode.test(message));
    const excuse =
      (networkError.test(message) && (missed.data ?? script ?? missed.anything)) ||
      ((mayBeRethrown || missingData.test(message)) && missed.data) ||
      (missingLibrary.test(message) && script);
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

  page.on('crash', () => {
    seen.crashed = true;
  });
  page.on('response', (response) => {
    if (response.status() < 400 || response.url().endsWith('/favicon.ico')) return;
    if (isBackendRefusal(new URL(response.url()).pathname, response.status())) return;
    addConsoleError(`${response.url()} answered ${response.status()}.`);
  });

  session.on('Debugger.scriptParsed', ({ scriptId, url }) => url && scripts.set(scriptId, url));
  session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text, url, lineNumber, columnNumber } }) =>
    addError(
      exception ? textOf(exception) : text,
      text.includes('(in promise)') ? 'rejected' : 'thrown',
      undefined,
      frameAt(url, lineNumber + 1, columnNumber + 1),
    ),
  );
  session.on('Runtime.consoleAPICalled', ({ type, args }) => {
    const [mark, error] = args;
    if (mark?.value === caughtMark && error) addError(textOf(error), 'caught');
    if (type === 'error') addConsoleError(args.map(textOf).join(' '));
  });
  // The page's first script can run before its new process has heard that breakpoints are off.
  const resume = () => void session.send('Debugger.resume').catch(() => {});
  session.on('Debugger.paused', resume);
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
    busyAt,
    seen,
    addError,
    session,
    /** Where a page that does not answer is spending its time. */
    interrupt(): Promise<Frame[]> {
      session.off('Debugger.paused', resume);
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
