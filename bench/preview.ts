import { send } from './http.ts';

/** The text of each script and stylesheet that a page needs to start, by its address. */
export type Assets = Map<string, string>;

interface Download {
  text: string;
  imports: string[];
  cacheable: boolean;
}

const tags = /<(?:script|link)\b[^>]*\b(?:src|href)="([^"]+\.(?:js|css))"/g;
const staticImports = /(?:from|import) ?["'](\.{0,2}\/[^"']+\.js)["']/g;

const addressesIn = (text: string, pattern: RegExp, base: string) =>
  [...text.matchAll(pattern)].map(([, address = '']) => new URL(address, base).href);

async function download(address: string): Promise<Download> {
  const { text, headers } = await send(new URL(address), {});
  return {
    text,
    imports: addressesIn(text, staticImports, address),
    cacheable: /max-age=[1-9]/.test(headers['cache-control'] ?? ''),
  };
}

/** Loads pages as a browser does that has the last one in its cache. It runs nothing. */
export function createVisitor(): (address: string) => Promise<Assets> {
  let cache = new Map<string, Download>();
  return async (page) => {
    const { text: html } = await send(new URL(page), { accept: 'text/html' });
    const requested = new Set<string>();
    const loaded = new Map<string, Download>();
    async function load(address: string): Promise<void> {
      if (requested.has(address)) return;
      requested.add(address);
      const cached = cache.get(address);
      const file = cached?.cacheable ? cached : await download(address);
      loaded.set(address, file);
      await Promise.all(file.imports.map(load));
    }
    await Promise.all(addressesIn(html, tags, page).map(load));
    cache = loaded;
    return new Map([...loaded].map(([address, { text }]) => [address, text]));
  };
}

export const textOfKind = (assets: Assets, extension: '.js' | '.css') =>
  [...assets].flatMap(([address, text]) => (address.endsWith(extension) ? text : [])).join('\n');
