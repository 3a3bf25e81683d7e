import { posix } from 'node:path';
import { readOne } from '../core/tree.ts';
import { contentTypeOf } from '../hosting/site.ts';
import type { Services } from '../operations/operation.ts';

/** Answers a signed link. The content is a stranger's, so it is offered as a download that cannot run on this origin. */
export async function download({ links, store }: Services, token: string): Promise<Response> {
  const { hash, name } = links.open(token);
  const fileName = encodeURIComponent(posix.basename(name)).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new Response((await readOne(store.readBlobs, hash)) as Uint8Array<ArrayBuffer>, {
    headers: {
      'content-type': contentTypeOf(name).replace(/^text\/.*|.*xml$/, 'application/octet-stream'),
      'content-disposition': `attachment; filename*=UTF-8''${fileName}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-cache',
    },
  });
}
