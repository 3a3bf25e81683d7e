import { posix } from 'node:path';
import { readLinked } from '../hosting/pictures.ts';
import { contentTypeOf } from '../hosting/site.ts';
import type { Services } from '../operations/operation.ts';

/** Answers a signed link. A project's file is a stranger's, so it is offered as a download that cannot run on this origin. */
export async function download({ links, store }: Services, token: string): Promise<Response> {
  const target = links.open(token);
  const { name, picture } = target;
  const fileName = encodeURIComponent(posix.basename(name)).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new Response((await readLinked(store, target)) as Uint8Array<ArrayBuffer>, {
    headers: {
      'content-type': contentTypeOf(name).replace(/^text\/.*|.*xml$/, 'application/octet-stream'),
      'content-disposition': `${picture ? 'inline' : 'attachment'}; filename*=UTF-8''${fileName}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-cache',
    },
  });
}
