import { encodeName } from '../../core/http.ts';
import { bytesResponse } from '../../core/ranges.ts';
import { Refusal } from '../../core/refusal.ts';
import { readOne } from '../../core/tree.ts';
import { getRecord } from '../records/read.ts';
import { usersOf } from '../users/rows.ts';
import { actorOf } from '../users/tokens.ts';
import { apiHeaders, type Call } from './call.ts';
import { isStoredFile, openLink } from './file-links.ts';

/** Types that a browser shows and never runs. The uploader names the type, so any other is served as mere bytes. */
const shownInPlace = /^(image\/(png|jpeg|gif|webp|avif|bmp|x-icon|vnd\.microsoft\.icon)|(audio|video)\/[a-z0-9.-]+)$/;

/** These keep their type, which an `<img>` needs for SVG, but are saved when opened. */
const keptTypes = new Set(['image/svg+xml', 'application/pdf']);

/** Should a browser open a file as a page after all, it has no scripts and not the app's origin. */
const policy = "sandbox; default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'";

export async function serveFile({ space, request }: Call, token: string): Promise<Response> {
  const [collection, id, field, hash, readerId, expiresAt] = openLink(space, token);
  const reader = readerId
    ? await usersOf(space).select(['id', 'role']).where('id', '=', readerId).executeTakeFirst()
    : undefined;
  const gone = new Refusal('not_found', 'This file is gone, or no longer yours to read: read its record again.');
  const record = await getRecord(space, actorOf(reader), collection, id).catch((error) => {
    throw error instanceof Refusal ? gone : error;
  });
  const file = record[field];
  if (!isStoredFile(file) || file.hash !== hash) throw gone;

  const tag = hash.slice(0, 32);
  const inPlace = shownInPlace.test(file.type);
  const headers = {
    ...apiHeaders,
    etag: `"${tag}"`,
    'cache-control': `private, max-age=${Math.floor((expiresAt - Date.now()) / 1000)}`,
    'content-security-policy': policy,
    'referrer-policy': 'no-referrer',
  };
  if (request.headers.get('if-none-match')?.includes(tag)) return new Response(null, { status: 304, headers });
  return bytesResponse(request, await readOne(space.store.readBlobs, hash), tag, {
    ...headers,
    'accept-ranges': 'bytes',
    'content-type': inPlace || keptTypes.has(file.type) ? file.type : 'application/octet-stream',
    'content-disposition': `${inPlace ? 'inline' : 'attachment'}; filename*=UTF-8''${encodeName(file.name)}`,
  });
}
