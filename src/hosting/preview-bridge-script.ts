/**
 * Runs in a preview's pages, before the app's own code, as a function of the platform's origin. It tells the studio
 * the page's path, its errors and what the person points at. studio/src/pages/project/preview/messages.ts reads them.
 */
export const bridgeFunction = `(platform) => {
  if (parent === window) return;
  const post = (message) => parent.postMessage({ setherion: true, ...message }, platform);
  const here = () => location.pathname + location.search + location.hash;

  // Errors come before the studio has answered, so they wait here. Any other parent never answers.
  let connected = false;
  const errors = new Set();
  function report(thrown) {
    const message = String(thrown?.message ? thrown.name + ': ' + thrown.message : thrown);
    if (errors.has(message) || errors.size >= 20 || message.includes('ResizeObserver loop')) return;
    errors.add(message);
    if (connected) post({ type: 'error', message, path: here() });
  }
  addEventListener('error', (event) => report(event.error ?? event.message));
  addEventListener('unhandledrejection', (event) => report(event.reason));

  function connect() {
    connected = true;
    const tellPath = () => post({ type: 'path', path: here() });
    for (const name of ['pushState', 'replaceState']) {
      const original = history[name];
      history[name] = function (...given) {
        original.apply(this, given);
        tellPath();
      };
    }
    addEventListener('popstate', tellPath);
    addEventListener('hashchange', tellPath);
    tellPath();
    for (const message of errors) post({ type: 'error', message, path: here() });
  }

  function selectorOf(element) {
    const parts = [];
    for (let node = element; node?.parentElement && node !== document.body; node = node.parentElement) {
      if (node.id) return ['#' + CSS.escape(node.id), ...parts].join(' > ');
      const alike = [...node.parentElement.children].filter((other) => other.localName === node.localName);
      parts.unshift(node.localName + (alike.length > 1 ? ':nth-of-type(' + (alike.indexOf(node) + 1) + ')' : ''));
    }
    return ['body', ...parts].join(' > ');
  }

  let picking;
  function startPicking() {
    picking = new AbortController();
    const box = document.createElement('div');
    box.popover = 'manual';
    box.style.cssText =
      'position:fixed;inset:auto;margin:0;padding:0;width:0;height:0;pointer-events:none;border:0;border-radius:3px;' +
      'background:#4f46d61f;box-shadow:0 0 0 2px #4f46d6,0 0 0 3px #fff';
    const cursor = document.createElement('style');
    cursor.textContent = '*{cursor:crosshair!important}';
    document.documentElement.append(box, cursor);
    picking.signal.onabort = () => [box, cursor].forEach((added) => added.remove());

    let marked;
    const whole = (target) => (target instanceof Element ? (target.closest('svg') ?? target) : undefined);
    function mark(target) {
      marked = whole(target);
      if (!marked) return;
      const { left, top, width, height } = marked.getBoundingClientRect();
      for (const [side, size] of Object.entries({ left, top, width, height })) box.style[side] = size + 'px';
      box.togglePopover(true);
    }
    function pick(target) {
      const element = whole(target);
      if (!element) return;
      const label = ['aria-label', 'alt', 'placeholder'].map((name) => element.getAttribute(name)).find(Boolean);
      const text = (element.innerText || label || '').replace(/\\s+/g, ' ').trim();
      const classes = element.getAttribute('class') ?? '';
      post({ type: 'picked', tag: element.localName, text, selector: selectorOf(element), classes, path: here() });
    }
    const swallow = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const on = (type, handle) => addEventListener(type, handle, { capture: true, signal: picking.signal });
    for (const type of ['pointerover', 'focusin']) on(type, (event) => mark(event.target));
    on('scroll', () => mark(marked));
    for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup']) on(type, swallow);
    on('click', (event) => {
      swallow(event);
      pick(event.target);
    });
    on('keydown', (event) => {
      if (event.key === 'Escape') post({ type: 'escape' });
      if (event.key !== 'Enter') return;
      swallow(event);
      pick(event.target);
    });
  }

  addEventListener('message', (event) => {
    if (event.origin !== platform || event.source !== parent || !event.data?.setherion) return;
    event.stopImmediatePropagation();
    if (!connected) connect();
    picking?.abort();
    if (event.data.picking) startPicking();
  });
  post({ type: 'hello' });
}`;
