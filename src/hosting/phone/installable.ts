import { LRUCache } from 'lru-cache';
import { escapeHtml } from '../../core/text.ts';
import type { Files } from '../../core/tree.ts';
import type { Store } from '../../store/store.ts';
import { type HeadTag, type LateFile, oncePerSite, withOverlay } from '../overlay.ts';
import { iconsFor } from './icons.ts';
import { type Identity, identityOf, shortNameOf, tidyName } from './identity.ts';
import { hasOwnWorker, offlineList, registrationPath, workerScripts } from './worker.ts';

const manifestPath = '_phone/manifest.webmanifest';
const appleIconPath = '_phone/apple-touch-icon.png';

const manifestIcons = {
  '_phone/icon-192.png': { shape: 'plain', size: 192 },
  '_phone/icon-512.png': { shape: 'plain', size: 512 },
  '_phone/icon-maskable.png': { shape: 'maskable', size: 512 },
} as const;

const wantedIcons = { ...manifestIcons, [appleIconPath]: { shape: 'filled', size: 180 } } as const;

/** One process draws a whole set, whichever icon is asked for first. */
const iconSets = new LRUCache<string, Map<string, Buffer>, () => Promise<Map<string, Buffer>>>({
  max: 16,
  ignoreFetchAbort: true,
  fetchMethod: (_recipe, _stale, { context: draw }) => draw(),
});

function iconFiles(site: Files, { iconPaths }: Identity, name: string): Record<string, LateFile> {
  const { recipe, draw } = iconsFor(site, iconPaths, name, wantedIcons);
  const make = (path: string) => async () => (await iconSets.forceFetch(recipe, { context: draw })).get(path) as Buffer;
  return Object.fromEntries(Object.keys(wantedIcons).map((path) => [path, { recipe, make: make(path) }]));
}

function manifestOf({ head }: Identity, name: string): string {
  const icons = Object.entries(manifestIcons).map(([path, { shape, size }]) => ({
    src: `/${path}`,
    sizes: `${size}x${size}`,
    type: 'image/png',
    purpose: shape === 'maskable' ? 'maskable' : 'any',
  }));
  return JSON.stringify({
    id: '/',
    name,
    short_name: shortNameOf(name),
    description: head.metas.get('description'),
    start_url: '/',
    scope: '/',
    display: 'standalone',
    theme_color: head.metas.get('theme-color') ?? '#ffffff',
    background_color: '#ffffff',
    icons,
  });
}

const link = (rel: string, path: string): HeadTag => ({
  html: `<link rel="${rel}" href="/${escapeHtml(encodeURI(path))}">`,
  unless: rel,
});

async function makeInstallable(site: Files, identity: Identity, name: string): Promise<Files> {
  const ownWorker = await hasOwnWorker(site);
  const tags = [
    link('manifest', identity.manifestPath ?? manifestPath),
    link('apple-touch-icon', site.tree.has('apple-touch-icon.png') ? 'apple-touch-icon.png' : appleIconPath),
    ...(ownWorker ? [] : [`<script defer src="/${registrationPath}"></script>`]),
  ];
  const files = {
    ...(!identity.manifestPath && { [manifestPath]: manifestOf(identity, name) }),
    ...(!ownWorker && workerScripts),
  };
  const app = withOverlay(site, { tags, files });
  // An earlier version's worker is left with nothing to save. If it unregistered, it could take the app's own along.
  const list = offlineList(ownWorker ? new Map() : app.tree);
  // The icons stay off the list, so that they are drawn only for someone who wants them.
  return withOverlay(app, { files: { ...iconFiles(site, identity, name), ...list } });
}

/** Gives a published site what a phone needs to install it and to open it offline, where it does not bring its own. */
export function createInstallableSites({ db, events }: Store) {
  const namedAfterProject = new Set<string>();
  async function projectName(projectId: string) {
    namedAfterProject.add(projectId);
    const project = await db
      .selectFrom('projects')
      .select('name')
      .where('id', '=', projectId)
      .executeTakeFirstOrThrow();
    return tidyName(project.name);
  }

  const installable = oncePerSite(async (site, projectId: string) => {
    const identity = await identityOf(site);
    return makeInstallable(site, identity, identity.name ?? (await projectName(projectId)));
  });
  const renamed = new Set<string>();
  function doubtName(projectId: string): void {
    if (namedAfterProject.delete(projectId)) renamed.add(projectId);
  }
  events.on('project', doubtName).on('reset', () => namedAfterProject.forEach(doubtName));

  return (site: Files, projectId: string): Promise<Files> => {
    if (renamed.delete(projectId)) installable.forget(site);
    return installable(site, projectId);
  };
}
