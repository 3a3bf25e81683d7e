import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';

const compressors = {
  // Quality 5 is smaller than gzip's best, and quick enough for the first visitor to wait for.
  br: (content: Uint8Array) => promisify(brotliCompress)(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: (content: Uint8Array) => promisify(gzip)(content),
};

export type Encoding = keyof typeof compressors;

const compressed = new LRUCache<string, Uint8Array, () => Promise<Uint8Array>>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: (content) => content.byteLength + 200,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context: compress }) => compress(),
});

export function isCompressible(contentType: string, bytes: number): boolean {
  return bytes >= 256 && /^text\/|json|xml|wasm|^font\/(ttf|otf)/.test(contentType);
}

export function chooseEncoding(acceptEncoding: string | null): Encoding | undefined {
  const accepted = acceptEncoding?.toLowerCase().split(',') ?? [];
  const offers = accepted
    .filter((offer) => !/;\s*q=0(\.0*)?\s*$/.test(offer))
    .map((offer) => offer.split(';')[0]?.trim());
  return (['br', 'gzip'] as const).find((encoding) => offers.includes(encoding));
}

export async function compress(hash: string, encoding: Encoding, read: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const key = hash + encoding;
  // Even when it has the entry, a fetch costs several times as much as a get.
  return (
    compressed.get(key) ?? compressed.forceFetch(key, { context: async () => compressors[encoding](await read()) })
  );
}
