import { posix } from 'node:path';
import { eachFile } from '../core/tree.ts';
import { readLinked } from '../hosting/pictures.ts';
import { contentTypeOf } from '../hosting/site.ts';
import type { Services } from '../operations/operation.ts';
import { findProject } from '../projects/find.ts';
import { filesOf } from '../projects/versions.ts';
import { writeZip } from '../transfer/zip.ts';

/** Answers a signed link. A project's file is a stranger's, so it is offered as a download that cannot run on this origin. */
export async function download({ links, store }: Services, token: string): Promise<Response> {
  const target = links.open(token);
  const { name } = target;
  const picture = 'hash' in target && target.picture;
  const body =
    'hash' in target
      ? ((await readLinked(store, target)) as Uint8Array<ArrayBuffer>)
      : writeZip(eachFile(await filesOf(store, await findProject(store.db, target.project), target.version)));
  const fileName = encodeURIComponent(posix.basename(name)).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new Response(body, {
    headers: {
      'content-type': contentTypeOf(name).replace(/^text\/.*|.*xml$/, 'application/octet-stream'),
      'content-disposition': `${picture ? 'inline' : 'attachment'}; filename*=UTF-8''${fileName}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-cache',
    },
  });
}
