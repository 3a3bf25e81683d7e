import { isHashedAsset } from '../../build/assets.ts';
import { limits } from '../../core/limits.ts';
import { type Files, sortedEntries, type Tree } from '../../core/tree.ts';
import { textAt } from './identity.ts';

/** A worker controls only what is beside or below it, so ours is at the root. */
const workerPath = '_phone-worker.js';
const listPath = '_phone/files.json';
export const registrationPath = '_phone/register.js';

const registration = `addEventListener('load', () => navigator.serviceWorker?.register('/${workerPath}').catch(() => {}));\n`;

/**
 * The same for every app and version. The network always answers first, so the copy shows only when it cannot. Each
 * page load brings the copy in line with the list of files, and a list that is gone takes the worker with it.
 */
const worker = `const cacheName = 'setherion-offline';
const listUrl = '/${listPath}';
const urlOf = (path) => '/' + path.split('/').map(encodeURIComponent).join('/');
const keyOf = ({ path, tag }) => new URL(urlOf(path) + '?' + tag, location).href;
const saved = (key) => caches.match(key, { cacheName, ignoreVary: true });
const savedFiles = async () => (await (await saved(listUrl))?.json()) ?? [];

// Another tag means that a new version was published meanwhile. A proxy may have dropped the header.
const isContentOf = (file, response) =>
  response.status === 200 && !response.redirected && (response.headers.get('etag')?.includes(file.tag) ?? true);

function pathOf(url) {
  const path = url.pathname.slice(1);
  try {
    return decodeURIComponent(path).normalize();
  } catch {
    return path;
  }
}

async function refresh() {
  const list = await fetch(listUrl, { cache: 'no-cache', redirect: 'manual' });
  if (list.status === 404 || list.type === 'opaqueredirect') {
    await caches.delete(cacheName);
    return registration.unregister();
  }
  if (!list.ok) return;
  const files = await list.clone().json();
  const cache = await caches.open(cacheName);
  const keys = new Set((await cache.keys()).map(({ url }) => url));
  const missing = files.filter((file) => file.ahead && !keys.has(keyOf(file)));
  async function saveMissing() {
    for (let file = missing.pop(); file; file = missing.pop()) {
      const response = await fetch(urlOf(file.path));
      if (!isContentOf(file, response)) throw new Error(file.path + ' is not as listed.');
      await cache.put(keyOf(file), response);
    }
  }
  await Promise.all(Array.from({ length: 4 }, saveMissing));
  // The list goes in last, so that the copy is always one whole version.
  await cache.put(listUrl, list);
  const wanted = new Set([new URL(listUrl, location).href, ...files.map(keyOf)]);
  await Promise.all([...keys].filter((key) => !wanted.has(key)).map((key) => cache.delete(key)));
}

// One that fails is tried again at the next page load.
const refreshInTurn = () => navigator.locks.request(cacheName, refresh).catch(() => {});

async function saveOnUse(path, response) {
  const file = (await savedFiles()).find((file) => file.path === path);
  if (!file || !isContentOf(file, response) || (await saved(keyOf(file)))) return void response.body?.cancel();
  await (await caches.open(cacheName)).put(keyOf(file), response);
}

async function fromCopy(path, isPage) {
  const files = await savedFiles();
  const page = path.replace(/\\/$/, '');
  for (const candidate of isPage ? [path, page + '.html', page + '/index.html', 'index.html'] : [path]) {
    const file = files.find((file) => file.path === candidate);
    if (file) return saved(keyOf(file));
  }
}

async function answer(event, path) {
  const isPage = event.request.mode === 'navigate';
  const response = await fetch(event.request).catch(() => Response.error());
  // A proxy gives these when the server behind it is down.
  if (response.type === 'error' || [502, 503, 504].includes(response.status)) {
    return (await fromCopy(path, isPage)) ?? response;
  }
  if (isPage) event.waitUntil(refreshInTurn());
  else if (response.status === 200) event.waitUntil(saveOnUse(path, response.clone()).catch(() => {}));
  return response;
}

addEventListener('install', (event) => event.waitUntil(refreshInTurn().then(() => skipWaiting())));
addEventListener('activate', (event) => event.waitUntil(clients.claim()));
addEventListener('fetch', (event) => {
  const url = new URL(event.request.url);
  const isApi = /^\\/_api(\\/|$)/.test(url.pathname);
  if (event.request.method !== 'GET' || url.origin !== location.origin || isApi) return;
  event.respondWith(answer(event, pathOf(url)));
});
`;

export const workerScripts = { [workerPath]: worker, [registrationPath]: registration };

/** Every file of a version. Those marked `ahead` are saved at the first visit: code first, then the smallest. */
export function offlineList(tree: Tree): Record<string, string> {
  const isCode = (path: string) => /\.(html?|m?js|css)$/i.test(path);
  const rank = (path: string) => (path === 'index.html' || (isCode(path) && isHashedAsset(path)) ? 0 : 1);
  const entries = sortedEntries(tree).sort(([a, aRef], [b, bRef]) => rank(a) - rank(b) || aRef.bytes - bRef.bytes);
  const spent = { code: 0, other: 0 };
  const files = entries.map(([path, { hash, bytes }]) => {
    const kind = isCode(path) ? 'code' : 'other';
    spent[kind] += bytes;
    return { path, tag: hash.slice(0, 32), ahead: spent[kind] <= limits.offlineBytes[kind] };
  });
  return { [listPath]: JSON.stringify(files) };
}

const workerName = /^(sw|service-?worker)\.m?js$/i;
const workerCode = /\bskipWaiting\(|(\baddEventListener\(\s*["'`]|\bself\.on)(install|activate|fetch|push)\b/;

/** Whether the site has a service worker at its root, which is the only place where one would compete with ours. */
export async function hasOwnWorker(site: Files): Promise<boolean> {
  for (const path of site.tree.keys().filter((path) => /^[^/]+\.m?js$/.test(path))) {
    if (workerName.test(path) || workerCode.test(await textAt(site, path))) return true;
  }
  return false;
}
