import type { Browser, BrowserContext, Page } from 'playwright-core';
import { type Gate, openGate } from './gate.ts';
import { type PageState, pageScript, storageScript } from './in-page.ts';
import { Hang, hangSeconds, settle, unlessHung } from './settle.ts';
import { takeStep } from './steps.ts';
import type { Visit, VisitRequest } from './types.ts';
import { type Watch, watch } from './watch.ts';
import { readsWindowMember } from './window-member.ts';

const screens = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
};

const thumbnailScale = 0.375;
const captureMilliseconds = 8000;

/** Loads one page, in a context and behind a gate that no other visit shares. */
export async function visitPage(browser: Browser, request: VisitRequest): Promise<Visit> {
  const gate = await openGate(request.handle);
  let context: BrowserContext | undefined;
  const leave = () => context?.close().catch(() => {});
  request.signal.addEventListener('abort', leave);
  try {
    context = await browser.newContext({
      ...screens[request.device ?? 'desktop'],
      proxy: gate.proxy,
      acceptDownloads: false,
      reducedMotion: 'reduce',
    });
    request.signal.throwIfAborted();
    await context.addInitScript(pageScript);
    if (request.storage) await context.addInitScript(storageScript(await request.storage()));
    const page = await context.newPage();
    context.on('page', (popup) => popup.close().catch(() => {}));
    context.on('dialog', (dialog) => dialog.accept().catch(() => {}));
    return await explore(page, gate, await watch(page, gate), request);
  } finally {
    request.signal.removeEventListener('abort', leave);
    gate.close();
    await leave();
  }
}

async function explore(page: Page, gate: Gate, watched: Watch, request: VisitRequest): Promise<Visit> {
  const { faults, seen, missed } = watched;
  const asked = new URL(gate.origin + request.path);
  const rest = () => settle(page, watched.busyAt, () => faults.length > 0 || Boolean(seen.excuse ?? missed.leftFor));
  const address = () => missed.leftFor ?? page.url().replace(gate.origin, '');
  const visit: Partial<Visit> = {};

  try {
    const opened = await page.goto(asked.href, { waitUntil: 'commit', timeout: 15_000 }).catch((error: Error) => {
      if (!/Download is starting|ERR_ABORTED|ERR_HTTP_RESPONSE_CODE/.test(error.message)) throw error;
    });
    if (!opened) return { faults, consoleErrors: [], finalPath: request.path, notChecked: 'It is not a page.' };
    let state = await rest();
    if (missed.leftFor || routeOf(new URL(page.url())) !== routeOf(asked)) {
      visit.notChecked = `It redirected to ${address()}.`;
    }
    for (const [index, step] of (request.steps ?? []).entries()) {
      const failure = await takeStep(page, step);
      if (failure) {
        visit.stepError = `Step ${index + 1} ${failure}`;
        break;
      }
      state = await rest();
    }
    if (!missed.leftFor) {
      if (state?.errorScreen) addErrorScreen(state.errorScreen, watched);
      await excuseMissingGlobals(watched, gate, request);
      const doubt = judge(state, watched);
      visit.notChecked ??= doubt;
    }
    Object.assign(visit, await capture(page, watched, request));
  } catch (error) {
    if (seen.crashed) {
      faults.push({ message: 'The page crashed its tab: look for a loop that fills the memory.', frames: [] });
    } else if (error instanceof Hang) {
      const message = `The page stopped responding for ${hangSeconds} seconds: look for an endless loop.`;
      faults.push({ message, frames: await watched.interrupt() });
    } else throw error;
  }
  return { ...visit, faults, consoleErrors: [...watched.consoleErrors], finalPath: address() };
}

/** A query, an anchor or a last slash makes no other route. A hash router's path does. */
function routeOf({ pathname, hash }: URL): string {
  return (pathname + (/^#\/[^?]+/.exec(hash)?.[0] ?? '')).replace(/\/$/, '');
}

/** The router's screen repeats a render crash, and is the only sign of a loader's. */
function addErrorScreen({ message, stack }: NonNullable<PageState['errorScreen']>, { faults, addError }: Watch): void {
  const same = faults.find((fault) => fault.message.endsWith(message));
  if (same) same.message = message;
  else addError(message, 'caught', stack);
}

/** Takes back the faults that a script from another site would have prevented. */
async function excuseMissingGlobals({ faults, seen, missed }: Watch, { origin }: Gate, { handle }: VisitRequest) {
  const [script] = missed.scripts;
  if (!script) return;
  for (const fault of [...faults]) {
    if (!(await readsWindowMember(fault, origin, handle))) continue;
    faults.splice(faults.indexOf(fault), 1);
    seen.excuse ??= new URL(script).host;
  }
}

/** Adds the faults that only the page's last state shows. Returns why there is no verdict, if there is none. */
function judge(state: PageState | undefined, { faults, seen, missed }: Watch): string | undefined {
  if (faults.length > 0) return undefined;
  const script = missed.scripts.find((url) => !state?.optionalScripts.includes(url));
  const needed = seen.excuse ?? (state?.shown ? undefined : (missed.data ?? (script && new URL(script).host)));
  if (needed) return `It needs ${needed}, and the checking browser has no network.`;
  if (state?.onlyLayout)
    return 'Only the layout rendered: look for a missing <Outlet />, or a page that returns nothing.';
  if (!state) faults.push({ message: 'The page never finishes loading: look for a loop of reloads.', frames: [] });
  else if (!state.shown) {
    faults.push({ message: 'The page is blank: make sure that a route matches and renders something.', frames: [] });
  }
  return undefined;
}

/** A page too heavy to describe or draw in time goes without, which is no fault of the app. */
async function capture(page: Page, { session }: Watch, { outline, picture }: VisitRequest): Promise<Partial<Visit>> {
  const timeout = captureMilliseconds;
  const nothing = () => undefined;
  async function thumbnail() {
    const clip = { x: 0, y: 0, ...screens.desktop.viewport, scale: thumbnailScale };
    const shot = session.send('Page.captureScreenshot', { format: 'jpeg', quality: 75, clip });
    return Buffer.from((await unlessHung(shot)).data, 'base64');
  }
  const screenshot = () => page.screenshot({ type: 'jpeg', quality: 75, animations: 'disabled', timeout });
  return {
    outline: outline ? await page.locator(':root').ariaSnapshot({ timeout }).catch(nothing) : undefined,
    picture: picture && (await { thumbnail, screenshot }[picture]().catch(nothing)),
  };
}
