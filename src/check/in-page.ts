export interface PageState {
  loaded: boolean;
  /** Whether a visitor would see anything. */
  shown: boolean;
  /** Whether a short timer has yet to fire. */
  waiting: boolean;
  /** What React Router's default error screen says, if that is showing. */
  errorScreen?: { message: string; stack: string };
}

/** Gives a `PageState`, in a page that has run `pageScript`. */
export const readState = 'globalThis[Symbol.for("setherion.state")]?.()';

/** Runs in the page before the app does. It is text because the server is compiled without the DOM's types. */
export const pageScript = `(() => {
  // React's own frames would otherwise crowd out the app's.
  Error.stackTraceLimit = 40;

  const timers = new Set();
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  globalThis.setTimeout = (callback, delay, ...rest) => {
    const id = set(callback, delay, ...rest);
    if (!(delay > 1500)) {
      timers.add(id);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  globalThis.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  const drawn = 'img, svg, canvas, video, audio, iframe, embed, object, input, textarea, select, button, progress';
  function shows(element) {
    if (element.shadowRoot && [...element.shadowRoot.children].some(shows)) return true;
    const style = getComputedStyle(element);
    if (style.display === 'none') return false;
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (style.visibility === 'visible' && element.localName !== 'noscript') {
      if (hasText) return true;
      const { width, height } = element.getBoundingClientRect();
      // A colour that fills the window is a backdrop. On something smaller, it is a shape.
      const isShape = style.backgroundColor !== 'rgba(0, 0, 0, 0)' && width < innerWidth * 0.9;
      if (width * height > 0 && (element.matches(drawn) || style.backgroundImage.includes('url(') || isShape)) return true;
    }
    return [...element.children].some(shows);
  }

  function errorScreen() {
    const title = [...document.querySelectorAll('h2')].find((h2) => h2.textContent === 'Unexpected Application Error!');
    const message = title?.nextElementSibling;
    if (message?.localName !== 'h3') return undefined;
    return { message: message.textContent, stack: message.nextElementSibling?.textContent ?? '' };
  }

  globalThis[Symbol.for('setherion.state')] = () => ({
    loaded: document.readyState === 'complete',
    shown: shows(document.body ?? document.documentElement),
    waiting: timers.size > 0,
    errorScreen: errorScreen(),
  });
})()`;
