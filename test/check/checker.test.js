import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { createChecker } from '../../src/check/checker.ts';
import { findBrowser } from '../../src/check/find-browser.ts';

const checker = createChecker({});
const folder = mkdtempSync(join(tmpdir(), 'setherion-browser-'));
afterAll(async () => {
  await checker.close();
  rmSync(folder, { recursive: true });
});

const typed = (body, type) => new Response(body, { headers: { 'content-type': type } });

/** Visits a page that is `html` and then `script`. */
function visit(html, script = '', { using = checker, files = {}, ...options } = {}) {
  async function handle(request) {
    const { pathname } = new URL(request.url);
    if (files[pathname]) return files[pathname](request);
    if (pathname === '/app.js') return typed(script, 'text/javascript');
    return typed(`<!doctype html><body>${html}<script type="module" src="/app.js"></script>`, 'text/html');
  }
  return using.visit({ handle, path: '/', outline: true, signal: new AbortController().signal, ...options });
}

const elsewhere = 'http://elsewhere.localhost';
const analytics = `<script async src="${elsewhere}/count.js"></script>`;

test.concurrent.each([
  ['a thrown error', 'Hi', '\nthrow new Error("Burnt")', /Burnt/, 2],
  ['a rejection', 'Hi', 'Promise.reject(new Error("Sour"))', /Sour/, 1],
  ['an error in a short timer', 'Hi', 'setTimeout(() => null.x, 500)', /TypeError/, 1],
  ['an error beside a shut network', 'Hi', `fetch("${elsewhere}").catch(() => {}); cake()`, /cake/, 1],
  ['an error beside a missed script', `Hi${analytics}`, '({}).map()', /map is not a function/, 1],
  ['a missing item beside a missed script', `Hi${analytics}`, '[][0].name', /name/, 1],
  ['an error before a request fails', 'Hi', `fetch("${elsewhere}").catch(() => {}); [][0].name`, /name/, 1],
  ['a crash behind a splash screen', 'Loading', 'setTimeout(() => null.x, 2500)', /TypeError/, 1],
  ['a blank page beside an async script', analytics, '', /blank/],
  ['a transparent page', '<div style="opacity: 0"><p>Hi</p></div>', '', /blank/],
  ['an endless loop', 'Hi', '\n\nfor (let i = 0; ; i++);', /endless loop/, 3],
  ['a blank page', '<div style="height: 100vh; background: red"></div><p hidden>Hi</p>', '', /blank/],
])('%s is a fault', async (_, html, script, message, line) => {
  const { faults } = await visit(html, script);
  expect(faults).toMatchObject([{ message: expect.stringMatching(message) }]);
  expect(faults[0].frames[0]?.line).toBe(line);
});

test.concurrent.each([
  ['shows late', 'setTimeout(() => document.body.append("Hi"), 2000)'],
  ['opens dialogs', 'alert(1); if (confirm(2)) document.body.append("Hi")'],
  ['has a debugger statement', 'debugger; document.body.append("Hi")'],
  ['logs an error', 'console.error(new Error("Oh")); document.body.append("Hi")'],
  ['needs a secure origin', 'crypto.randomUUID(); document.body.append("Hi")'],
])('a page that %s passes', async (_, script) => {
  expect(await visit('', script)).toMatchObject({
    faults: [],
    notChecked: undefined,
    outline: expect.stringContaining('Hi'),
  });
});

test.concurrent.each([
  ['an uncaught fetch', 'Hi', `await fetch("${elsewhere}")`, /no network/],
  ['missing data', 'Hi', `(await fetch("${elsewhere}").catch(() => null)).items`, /no network/],
  ['a missing library', `Hi<script src="${elsewhere}/map.js"></script>`, 'Leaflet.map()', /no network/],
  ['a missing window member', `Hi${analytics}`, 'window.google.maps.load()', /no network/],
  ['a missing window member by another name', `Hi${analytics}`, 'const L = window.L; L.map()', /no network/],
  ['a missing window function', `Hi${analytics}`, 'window.gtag()', /no network/],
  ['a blank page that waits for a script', `<script src="${elsewhere}/app.js"></script>`, '', /no network/],
  ['a rethrown failure', 'Hi', `fetch("${elsewhere}").catch(() => { throw new Error("No weather") })`, /no network/],
  ['a bare layout', '<header>Cafe</header><nav>Menu</nav><main></main><footer>Bye</footer>', '', /Only the layout/],
  ['a redirect', 'Hi', 'history.replaceState(null, "", "/sign-in")', /redirected to \/sign-in/],
  ['leaving the app', 'Hi', `location = "${elsewhere}/"`, /redirected to http:\/\/elsewhere/],
])('%s is not checked', async (_, html, script, reason) => {
  expect(await visit(html, script)).toMatchObject({ faults: [], notChecked: expect.stringMatching(reason) });
});

test.concurrent('a click that starts an endless loop is a fault', async () => {
  const { faults } = await visit('<button onclick="for (;;);">Go</button>', '', { steps: [{ click: 'Go' }] });
  expect(faults).toMatchObject([{ message: expect.stringContaining('endless loop') }]);
});

test.concurrent('a step chooses from a list', async () => {
  const html =
    '<label>Loaf <select onchange="document.body.append(`Chose ` + value)"><option>Rye<option value="2">Spelt</select></label>';
  expect((await visit(html, '', { steps: [{ fill: 'Loaf', value: 'Spelt' }] })).outline).toContain('Chose 2');
});

test('the handler gets POST bodies and can stream, and no visit sees what another stored', async () => {
  const stream = () => new ReadableStream({ start: (events) => events.enqueue(Buffer.from('data: fresh\n\n')) });
  const files = {
    '/echo': async (request) => new Response(await request.text()),
    '/live': () => typed(stream(), 'text/event-stream'),
  };
  const script = `document.body.append(localStorage.seen ?? 'new ', await (await fetch('/echo', { method: 'POST', body: 'rye ' })).text());
    localStorage.seen = 'old ';
    new EventSource('/live').onmessage = ({ data }) => document.body.append(data);`;
  for (const _ of [1, 2]) expect((await visit('', script, { files })).outline).toContain('new rye fresh');
});

test('a page reaches no other listener, by any protocol', async () => {
  let contacts = 0;
  const tcp = createServer((socket) => {
    contacts++;
    socket.destroy();
  });
  const udp = createSocket('udp4').on('message', () => contacts++);
  await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')]);
  const [port, udpPort] = [tcp.address().port, udp.address().port];
  const script = `
    for (const host of ['127.0.0.1', 'localhost', location.hostname]) {
      const url = 'http://' + host + ':${port}/';
      const call = 'fetch("' + url + '").catch(() => {})';
      eval(call);
      fetch(url.replace('http', 'https')).catch(() => {});
      new WebSocket(url.replace('http', 'ws'));
      new EventSource(url);
      navigator.sendBeacon(url);
      new Worker(URL.createObjectURL(new Blob([call])));
      new SharedWorker(URL.createObjectURL(new Blob([call])));
      for (const rel of ['prefetch', 'preconnect', 'dns-prefetch', 'stylesheet'])
        document.head.append(Object.assign(document.createElement('link'), { rel, href: url }));
      document.head.append(Object.assign(document.createElement('script'),
        { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [url] }] }) }));
      document.body.append(Object.assign(document.createElement('iframe'), { src: url }));
    }
    open('http://127.0.0.1:${port}/');
    await navigator.serviceWorker.register('/worker.js');
    new WebTransport('https://127.0.0.1:${udpPort}/').ready.catch(() => {});
    const peer = new RTCPeerConnection({ iceServers: [
      { urls: 'stun:127.0.0.1:${udpPort}' },
      { urls: 'turn:127.0.0.1:${port}?transport=tcp', username: 'a', credential: 'b' },
    ] });
    peer.createDataChannel('chat');
    await peer.setLocalDescription();
    await fetch('/done');
    location = 'http://127.0.0.1:${port}/';`;
  const tried = Promise.withResolvers();
  const files = {
    '/worker.js': () => typed(`fetch('http://127.0.0.1:${port}/')`, 'text/javascript'),
    // An open request keeps the visit going until every attempt has had a second to get through.
    '/hold': () => tried.promise,
    '/done': () => {
      setTimeout(tried.resolve, 1000, new Response());
      return tried.promise.then(() => new Response());
    },
  };
  const seen = await visit('', `fetch('/hold').catch(() => {}); ${script}`, { files });
  tcp.close();
  udp.close();
  expect({ contacts, finalPath: seen.finalPath }).toEqual({ contacts: 0, finalPath: `http://127.0.0.1:${port}/` });
});

/** A browser that notes its process id and environment as it starts. */
function recordedBrowser(name) {
  const path = join(folder, name);
  const script = `#!/bin/sh\necho $$ > "$0.pid"\nenv > "$0.env"\nexec "${findBrowser().path}" "$@"\n`;
  writeFileSync(path, script, { mode: 0o755 });
  return { path, pid: () => Number(readFileSync(`${path}.pid`)), env: () => readFileSync(`${path}.env`, 'utf8') };
}

const ended = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 20_000);

test.concurrent('the browser gets no secrets, is restarted after a crash, and closes when idle', async () => {
  vi.stubEnv('SETHERION_MODEL_KEY', 'sourdough');
  const browser = recordedBrowser('crashing');
  const using = createChecker({ browser: browser.path, idleSeconds: 1 });
  await visit('Hi', '', { using });
  expect(browser.env()).not.toContain('sourdough');
  const first = browser.pid();
  process.kill(first, 'SIGKILL');
  expect(await visit('Hi', '', { using })).toMatchObject({ faults: [] });
  expect(browser.pid()).not.toBe(first);
  await ended(browser.pid());
});

test.concurrent('the browser ends with a process that is killed', async () => {
  const browser = recordedBrowser('orphan');
  const source = `import { launch } from ${JSON.stringify(new URL('../../src/check/launch.ts', import.meta.url))};
    await launch(process.argv[1]);
    process.kill(process.pid, 'SIGKILL');`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', source, browser.path]), 'exit');
  await ended(browser.pid());
});

test('a browser that cannot start is no verdict', async () => {
  const path = join(folder, 'broken');
  writeFileSync(path, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const { notRun } = await visit('Hi', '', { using: createChecker({ browser: path }) });
  expect(notRun).toMatch(/did not start .*install Chromium/);
});

test('a browser is found where Windows installs it, and a wrong setting is named', () => {
  const path = join(folder, 'Microsoft/Edge/Application/msedge.exe');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  expect(findBrowser(undefined, { PROGRAMFILES: folder })).toEqual({ path });
  expect(findBrowser('netscape', {}).notRun).toMatch(/"netscape", which is no program/);
});
