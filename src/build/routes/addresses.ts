import { posix } from 'node:path';
import type { TouchedRoutes } from '../types.ts';
import type { Outline } from './outline.ts';

export interface RankedRoute {
  pattern: string;
  /** The pattern is code, whose value is not known. */
  computed?: boolean;
  /** 0 when the page's own file changed, more the further away the change is, and infinite when it is untouched. */
  rank: number;
}

/** Each costs a page load, so there is more room for pages whose own file changed. */
const mostPaths = { changed: 24, touched: 8 };

export async function addressRoutes(routes: RankedRoute[], outlines: Outline[]): Promise<TouchedRoutes> {
  // Loaded here so that a worker which only builds never pays for it.
  const { matchRoutes } = await import('react-router');
  const table = routes.filter(({ computed }) => !computed).map(({ pattern }) => ({ path: pattern }));
  const patternAt = (address: string) => matchRoutes(table, address)?.[0]?.route.path;
  const links = [...new Set(outlines.flatMap((outline) => outline.links))].filter((link) => !/\/[:*]/.test(link));

  function addressOf(pattern: string): string | undefined {
    const plain = pattern.replace(/\/(:[^/]+\?|\*$)|\?/g, '') || '/';
    if (!/[:*]/.test(pattern)) return plain;
    const unlinked = [plain, ...(pattern.endsWith('*') ? [posix.join(plain, 'no-such-page')] : [])];
    return [...links, ...(plain.includes(':') ? [] : unlinked)].find((address) => patternAt(address) === pattern);
  }

  const basename = outlines.find((outline) => outline.basename)?.basename ?? '';
  const prefix = outlines.some(({ hashRouter }) => hashRouter) ? '/#' : '';
  const paths = new Set(['/']);
  const skipped = new Set<string>();
  const beyondLimit = new Set<string>();
  for (const { pattern, computed, rank } of routes
    .filter(({ rank }) => rank < Infinity)
    .sort((a, b) => a.rank - b.rank)) {
    // The page for wrong addresses is worth a visit only when it was itself changed.
    if (pattern === '/*' && rank > 0) continue;
    const address = computed ? undefined : addressOf(pattern);
    if (address === undefined) skipped.add(pattern);
    else {
      const path = posix.join('/', basename, address);
      if (path === '/' || paths.has(prefix + path)) continue;
      (paths.size < (rank === 0 ? mostPaths.changed : mostPaths.touched) ? paths : beyondLimit).add(prefix + path);
    }
  }
  return { paths: [...paths], skipped: [...skipped], ...(beyondLimit.size > 0 && { beyondLimit: [...beyondLimit] }) };
}
