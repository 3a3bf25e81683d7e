import type { BuildContext } from '../context.ts';
import { isExternal, serveUrl } from '../resolve.ts';

const urlPattern = /url\((['"]?)([^'")]+)\1\)/g;

/** Where the site serves each project file that a `url()` in the text names. */
export function serveUrlsIn(context: BuildContext, text: string, importer: string): Map<string, string> {
  const served = new Map<string, string>();
  for (const [, , url = ''] of text.matchAll(urlPattern)) {
    const found = isExternal(url) ? undefined : serveUrl(context, url, importer);
    if (found?.kind === 'public') served.set(url, found.url);
  }
  return served;
}

export function replaceUrls(text: string, served: ReadonlyMap<string, string>): string {
  return text.replace(urlPattern, (whole, _, url) => (served.has(url) ? `url('${served.get(url)}')` : whole));
}
