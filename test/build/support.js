import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import mime from 'mime';
import { createBuilder } from '../../src/build/builder.ts';
import { packageRoot } from '../../src/core/package-root.ts';
import { refOf } from '../../src/core/tree.ts';

export const html =
  '<!doctype html><html><head></head><body><div id="root"></div><script type="module" src="/src/main.tsx"></script></body></html>';

/** A project whose page runs `src/main.tsx`. */
export const app = (main, others = {}) => ({ 'index.html': html, 'src/main.tsx': main, ...others });

export function starterFiles() {
  const root = join(packageRoot, 'starter');
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.slice(root.length).includes('node_modules'))
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
}

export function inputOf(sources) {
  const files = new Map();
  const contents = new Map();
  const asked = [];
  for (const [path, source] of Object.entries(sources)) {
    const content = Buffer.from(source);
    files.set(path, refOf(content));
    contents.set(files.get(path).hash, content);
  }
  const read = async (hashes) => {
    asked.push(...hashes);
    return new Map(hashes.map((hash) => [hash, contents.get(hash)]));
  };
  return { files, read, contents, asked };
}

/** A builder with a cache folder of its own, whose results also give each served file and the paths that were read. */
export function openBuilder(options = {}) {
  const cacheDir = options.cacheDir ?? mkdtempSync(join(tmpdir(), 'setherion-build-'));
  const builder = createBuilder({ ...options, cacheDir });
  return {
    cacheDir,
    builder,
    async build(sources, earlierPins) {
      const input = inputOf(sources);
      const { site, problems, fixes, pins, notes } = await builder.build({ ...input, pins: earlierPins });
      const served = {};
      for (const [path, { hash }] of site?.files ?? [])
        served[path] = Buffer.from(site.generated.get(hash) ?? input.contents.get(hash));
      const read = [...input.files].filter(([, { hash }]) => input.asked.includes(hash)).map(([path]) => path);
      return { site, problems, fixes, pins, notes, served, read };
    },
    async close() {
      await builder.close();
      rmSync(cacheDir, { recursive: true, force: true });
    },
  };
}

/** Serves files on loopback, opens one address in the browser, and hands the page to `use`. */
export async function visit(browser, served, path, use) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    const name = decodeURIComponent(new URL(url, 'http://app').pathname.slice(1));
    const file = name in served ? name : 'index.html';
    requests.push(name);
    response.setHeader('content-type', mime.getType(file) ?? 'text/plain').end(served[file]);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.setDefaultTimeout(15_000);
  try {
    await page.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort(),
    );
    await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
    return await use(page, { errors, requests });
  } finally {
    await page.close();
    server.close().closeAllConnections();
  }
}
