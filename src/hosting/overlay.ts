import { LRUCache } from 'lru-cache';
import { textOf } from '../core/text.ts';
import { type Files, readOne, readThrough, refOf, sha256, type Tree } from '../core/tree.ts';
import { headStartOf, readHead } from './head.ts';

/** HTML for a page's head. With `unless`, a page that has a link of that `rel` or a meta of that name keeps its own. */
export type HeadTag = string | { html: string; unless: string };

/** A file that is made when it is first read. `recipe` stands for its content: it must change whenever that would. */
export interface LateFile {
  recipe: string;
  make(): Promise<Uint8Array>;
}

export interface Overlay {
  /** These go first in the head of every page. */
  tags?: HeadTag[];
  files?: Record<string, string | LateFile>;
}

type Make = LateFile['make'];

const madeFiles = new LRUCache<string, Uint8Array, Make>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: (content) => content.byteLength + 200,
  ignoreFetchAbort: true,
  fetchMethod: (_hash, _stale, { context: make }) => make(),
});

/** Fragments that an app fetches, and the files that prove who owns a site, stay as they are. */
function withTags(path: string, page: Uint8Array, tags: HeadTag[]): Uint8Array {
  const html = textOf(page);
  if (html === undefined) return page;
  const { at, isDocument } = headStartOf(html);
  if (!isDocument && path !== 'index.html') return page;
  const { links, metas } = readHead(html);
  const has = (name: string) => metas.has(name) || links.some(({ rel }) => rel === name);
  const added = tags.map((tag) => (typeof tag === 'string' ? tag : has(tag.unless) ? '' : tag.html));
  return Buffer.from(html.slice(0, at) + added.join('') + html.slice(at));
}

/**
 * A site with tags added to its pages and files added beside its own. Nothing is read until it is asked for, so a
 * changed page has a hash of what it is made from, which serves its ETag as well, and keeps its former size.
 */
export function withOverlay(site: Files, { tags = [], files = {} }: Overlay): Files {
  const tree = new Map(site.tree);
  const texts = new Map<string, Uint8Array>();
  const makers = new Map<string, Make>();
  function addLate(path: string, { recipe, make }: LateFile, bytes = 0) {
    const hash = sha256(`overlay ${path} ${recipe}`);
    tree.set(path, { hash, bytes });
    makers.set(hash, make);
  }

  const tagsHash = sha256(JSON.stringify(tags));
  for (const [path, { hash, bytes }] of tags.length > 0 ? site.tree : []) {
    const make = async () => withTags(path, await readOne(site.read, hash), tags);
    if (/\.html?$/i.test(path)) addLate(path, { recipe: hash + tagsHash, make }, bytes);
  }
  for (const [path, file] of Object.entries(files)) {
    if (typeof file !== 'string') addLate(path, file);
    else {
      const content = Buffer.from(file);
      const ref = refOf(content);
      tree.set(path, ref);
      texts.set(ref.hash, content);
    }
  }

  const readStored = readThrough(texts, site.read);
  async function read(hashes: readonly string[]) {
    const made = new Map<string, Uint8Array>();
    for (const hash of hashes) {
      const make = makers.get(hash);
      if (make) made.set(hash, await madeFiles.forceFetch(hash, { context: make }));
    }
    return readThrough(made, readStored)(hashes);
  }
  return { tree, read };
}

/** Runs `make` once for a version's tree, and keeps the result for as long as the store keeps that tree. */
export function oncePerSite<Args extends unknown[]>(make: (site: Files, ...args: Args) => Files | Promise<Files>) {
  const known = new WeakMap<Tree, Files>();
  async function once(site: Files, ...args: Args): Promise<Files> {
    const overlaid = known.get(site.tree) ?? (await make(site, ...args));
    known.set(site.tree, overlaid);
    return overlaid;
  }
  return Object.assign(once, { forget: (site: Files) => known.delete(site.tree) });
}
