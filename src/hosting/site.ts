import mime from 'mime';
import { isHashedAsset } from '../build/assets.ts';
import { bytesResponse } from '../core/ranges.ts';
import { type FileRef, type Files, readOne } from '../core/tree.ts';
import { chooseEncoding, compress, isCompressible } from './compression.ts';

export interface ServedSite extends Files {
  /** A hashed asset that this version no longer has. */
  findEarlier?(path: string): Promise<FileRef | undefined>;
  headers?: Record<string, string>;
}

interface Found {
  path: string;
  ref: FileRef;
}

/** A list, and not any dot, because routes such as /people/ada.lovelace and /users/ada@example.com are pages. */
const assetEnding =
  /\.([cm]?[jt]sx?|css|s[ac]ss|map|json|webmanifest|wasm|png|jpe?g|gif|svg|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|m4a|webm|ogg|wav|mov|aac|flac|vtt|glb|gltf|pdf|docx?|xlsx?|pptx?|ics|zip|gz|txt|md|xml|csv|ya?ml|toml|lock|env)$/i;

const looksLikeAsset = (path: string) => assetEnding.test(path) || /(^|\/)\./.test(path) || isHashedAsset(path);

export function contentTypeOf(path: string): string {
  const type = mime.getType(path) ?? 'application/octet-stream';
  return type.startsWith('text/') ? `${type}; charset=utf-8` : type;
}

export async function serveSite(site: ServedSite, request: Request, pathname: string): Promise<Response> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return new Response('This address only serves pages and files.\n', {
      status: 405,
      headers: { allow: 'GET, HEAD' },
    });
  }
  const requested = decodePath(pathname);
  const file = findFile(site, requested) ?? (await findEarlierFile(site, requested));
  if (!file) return new Response('There is no such file.\n', { status: 404, headers: { 'cache-control': 'no-store' } });

  const { path, ref } = file;
  const type = contentTypeOf(path);
  const compressible = isCompressible(type, ref.bytes);
  const range = request.headers.get('range');
  const encoding = compressible && !range ? chooseEncoding(request.headers.get('accept-encoding')) : undefined;
  const tag = ref.hash.slice(0, 32);
  const headers: Record<string, string> = {
    ...site.headers,
    etag: encoding ? `"${tag}-${encoding}"` : `"${tag}"`,
    'cache-control': isHashedAsset(path) ? 'public, max-age=31536000, immutable' : 'no-cache',
    'x-content-type-options': 'nosniff',
  };
  if (compressible) headers.vary = 'Accept-Encoding';
  if (request.headers.get('if-none-match')?.includes(tag)) return new Response(null, { status: 304, headers });

  headers['content-type'] = type;
  if (encoding) headers['content-encoding'] = encoding;
  else headers['accept-ranges'] = 'bytes';
  const read = () => readOne(site.read, ref.hash);
  return bytesResponse(request, await (encoding ? compress(ref.hash, encoding, read) : read()), tag, headers);
}

export function decodePath(pathname: string): string {
  try {
    return decodeURIComponent(pathname.slice(1)).normalize('NFC');
  } catch {
    // A stray percent sign, as in /sale/50%, is the app's to interpret.
    return pathname.slice(1);
  }
}

function findFile({ tree }: ServedSite, requested: string): Found | undefined {
  const at = (path: string) => {
    const ref = tree.get(path);
    return ref && { path, ref };
  };
  const exact = at(requested);
  if (exact || looksLikeAsset(requested)) return exact;
  const page = requested.replace(/\/$/, '');
  return at(`${page}.html`) ?? at(`${page}/index.html`) ?? at('index.html');
}

async function findEarlierFile(site: ServedSite, path: string): Promise<Found | undefined> {
  const ref = isHashedAsset(path) && !path.includes('\0') && (await site.findEarlier?.(path));
  return ref ? { path, ref } : undefined;
}
