export interface PageState {
  loaded: boolean;
  /** Whether a visitor would see anything. */
  shown: boolean;
  /** Whether all that shows is in the page's navigation, header or footer. */
  onlyLayout: boolean;
  /** Whether the page says little and has a longer timer running, as a splash screen does. */
  splash: boolean;
  /** The addresses of async and deferred classic scripts, which a page does not wait for. */
  optionalScripts: string[];
  /** Whether a short timer has yet to fire. */
  waiting: boolean;
  /** What React Router's default error screen says, if that is showing. */
  errorScreen?: { message: string; stack: string };
}

/** Gives a `PageState`, in a page that has run `pageScript`. */
export const readState = 'globalThis[Symbol.for("setherion.state")]?.()';

/** Leads the console message that carries an error which a React error boundary caught. */
export const caughtMark = 'setherion.caught';

/** Runs in the page before the app does. It is text because the server is compiled without the DOM's types. */
export const pageScript = `(() => {
  // React's own frames would otherwise crowd out the app's.
  Error.stackTraceLimit = 40;

  // Each React root is assigned a handler by this name. Minified, its log looks just like the app's own.
  const { debug } = console;
  Object.defineProperty(Object.prototype, 'onCaughtError', {
    configurable: true,
    set(handler) {
      const report = (error, ...rest) => {
        if (error instanceof Error) debug('${caughtMark}', error);
        return handler(error, ...rest);
      };
      const value = 'containerInfo' in this ? report : handler;
      Object.defineProperty(this, 'onCaughtError', { value, configurable: true, enumerable: true, writable: true });
    },
  });

  const timers = new Map();
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  globalThis.setTimeout = (callback, delay, ...rest) => {
    const id = set(callback, delay, ...rest);
    if (!(delay > 3000)) {
      timers.set(id, delay);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  globalThis.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  const drawn = 'img, svg, canvas, video, audio, iframe, embed, object, input, textarea, select, button, progress';
  const layout = ':is(nav, header, footer, [role=navigation], [role=banner], [role=contentinfo]):not(:is(main, article, section) *)';
  function shows(element, except) {
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.opacity === '0' || (except && element.matches(except))) return false;
    const anyShows = (parent) => [...parent.children].some((child) => shows(child, except));
    if (element.shadowRoot && anyShows(element.shadowRoot)) return true;
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (style.visibility === 'visible' && element.localName !== 'noscript') {
      if (hasText) return true;
      const { width, height } = element.getBoundingClientRect();
      // A colour that fills the window is a backdrop. On something smaller, it is a shape.
      const isShape = style.backgroundColor !== 'rgba(0, 0, 0, 0)' && width < innerWidth * 0.9 && !(except && element.querySelector(except));
      if (width * height > 0 && (element.matches(drawn) || style.backgroundImage.includes('url(') || isShape)) return true;
    }
    return anyShows(element);
  }

  function errorScreen() {
    const title = [...document.querySelectorAll('h2')].find((h2) => h2.textContent === 'Unexpected Application Error!');
    const message = title?.nextElementSibling;
    if (message?.localName !== 'h3') return undefined;
    return { message: message.textContent, stack: message.nextElementSibling?.textContent ?? '' };
  }

  globalThis[Symbol.for('setherion.state')] = () => {
    const body = document.body ?? document.documentElement;
    const shown = shows(body);
    const onlyLayout = shown && !shows(body, layout);
    return {
      loaded: document.readyState === 'complete',
      shown,
      onlyLayout,
      splash: [...timers.values()].some((delay) => delay > 1500) && (onlyLayout || body.innerText?.length < 200),
      optionalScripts: [...document.scripts].filter((s) => s.type !== 'module' && (s.async || s.defer)).map((s) => s.src),
      waiting: [...timers.values()].some((delay) => !(delay > 1500)),
      errorScreen: errorScreen(),
    };
  };
})()`;

/** Fills `localStorage` for the first page only, so that signing out outlasts a reload. */
export const storageScript = (entries: Record<string, string>) => `
  if (window === top && location.protocol === 'http:' && !sessionStorage.getItem('setherion.stored')) {
    sessionStorage.setItem('setherion.stored', 'true');
    Object.assign(localStorage, ${JSON.stringify(entries)});
  }`;
