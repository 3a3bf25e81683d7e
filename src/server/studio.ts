import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Hono } from 'hono';
import { assetFolder } from '../build/assets.ts';
import type { Addresses } from '../core/addresses.ts';
import type { NodeEnv } from '../core/http.ts';
import { packageRoot } from '../core/package-root.ts';
import { Refusal } from '../core/refusal.ts';
import { type FileRef, refOf } from '../core/tree.ts';
import { type ServedSite, serveSite } from '../hosting/site.ts';

/** Listed, so that a client which probes for an endpoint gets a 404 and not a page. */
const pages = [
  '/',
  '/trash',
  '/projects/:id',
  '/projects/:id/:tab',
  '/model',
  '/upload',
  '/connect',
  '/account',
  '/people',
  '/sign-in',
  '/link',
  '/consent',
] as const;

export type StudioPage = (typeof pages)[number];

/** There is no opener policy, since it would cut a web assistant off from the popup in which it signs in. */
const headersFor = ({ appUrl }: Addresses) => ({
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    // Radix writes a style element to stop the page from scrolling behind a dialog.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob: data:",
    `frame-src ${appUrl('*')}`,
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-frame-options': 'DENY',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
});

async function loadStudio(addresses: Addresses): Promise<ServedSite> {
  const folder = join(packageRoot, 'dist', 'studio');
  const tree = new Map<string, FileRef>();
  const contents = new Map<string, Uint8Array>();
  async function add(path: string) {
    const content = await readFile(join(folder, path));
    const ref = refOf(content);
    tree.set(path, ref);
    contents.set(ref.hash, content);
  }
  // A build puts the page in place last, so whatever this one names is there already.
  await add('index.html').catch((error) => {
    if (error.code !== 'ENOENT') throw error;
    throw new Refusal('unavailable', 'The studio is not built: run "npm run build", then reload this page.');
  });
  await Promise.all((await readdir(join(folder, assetFolder))).map((name) => add(assetFolder + name)));
  return { tree, read: async () => contents, headers: headersFor(addresses) };
}

/** The studio's pages and their assets, read from disk at the first visit. */
export function createStudioRoutes(addresses: Addresses): Hono<NodeEnv> {
  let studio: ServedSite | undefined;
  async function serve(request: Request, pathname: string) {
    studio ??= await loadStudio(addresses);
    return serveSite(studio, request, pathname);
  }
  return new Hono<NodeEnv>()
    .on('GET', [...pages], (http) => serve(http.req.raw, '/'))
    .get(`/${assetFolder}:name`, (http) => serve(http.req.raw, http.req.path));
}
