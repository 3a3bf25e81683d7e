import { spaceOf } from '../backend/definition.ts';
import { createAppApi, isApiPath } from '../backend/http/api.ts';
import type { Addresses } from '../core/addresses.ts';
import { type SiteDeps, siteOf } from '../projects/sites.ts';
import { createDirectory, findEarlierAsset, type Hosted } from './directory.ts';
import { noticePage } from './notice.ts';
import { createInstallableSites } from './phone/installable.ts';
import { withBridge } from './preview-bridge.ts';
import { type ServedSite, serveSite } from './site.ts';

/** A preview is private only while its address is, so that stays out of search engines and other sites' logs. */
const previewHeaders = { 'x-robots-tag': 'noindex', 'referrer-policy': 'same-origin' };

/** Answers requests to apps' addresses, published and preview. */
export function createAppHost(deps: SiteDeps, addresses: Addresses, options: { rateLimit: boolean }) {
  const { store } = deps;
  const lookUp = createDirectory(store);
  const api = createAppApi(store.events, options);
  const installable = createInstallableSites(store);

  async function spaceAt(label: string) {
    const hosted = await lookUp(label);
    return hosted && spaceOf(store, hosted.projectId, hosted.stage, hosted.version);
  }

  /** Each lasts as long as the directory's answer, which any change to its project ends. */
  const sites = new WeakMap<Hosted, ServedSite>();

  async function siteAt(hosted: Hosted): Promise<ServedSite> {
    const built = { tree: await siteOf(deps, hosted.projectId, hosted.version), read: store.readBlobs };
    const isPreview = hosted.stage === 'preview';
    const site = {
      ...(await (isPreview ? withBridge(built, addresses.url) : installable(built, hosted.projectId))),
      findEarlier: (path: string) => findEarlierAsset(store, hosted, path),
      headers: isPreview ? previewHeaders : undefined,
    };
    sites.set(hosted, site);
    return site;
  }

  return async (label: string, url: URL, request: Request, address: string): Promise<Response> => {
    // An old slug answers in place: exported apps still call it, and a redirect would cost them their bearer token.
    if (isApiPath(url.pathname)) {
      const host = { origin: addresses.appUrl(label), presentSpace: () => spaceAt(label) };
      return api(await spaceAt(label), request, address, host);
    }
    const hosted = await lookUp(label);
    if (!hosted)
      return noticePage(404, 'No app here', 'Nothing is published at this address. Check it for typing mistakes.');
    if (hosted.movedTo) {
      // Not cached, because the project may take its old slug back.
      const location = addresses.appUrl(hosted.movedTo) + url.pathname + url.search;
      return new Response(null, { status: 308, headers: { location, 'cache-control': 'no-store' } });
    }
    return serveSite(sites.get(hosted) ?? (await siteAt(hosted)), request, url.pathname);
  };
}
