import { posix } from 'node:path';
import { encodeName } from '../core/http.ts';
import type { Target } from '../core/links.ts';
import { nativeKit } from '../hosting/phone/native-kit.ts';
import { qrCode } from '../hosting/phone/qr-code.ts';
import { readLinked } from '../hosting/pictures.ts';
import { contentTypeOf } from '../hosting/site.ts';
import type { Services } from '../operations/operation.ts';
import { findProject } from '../projects/find.ts';
import { exportFiles } from '../transfer/export.ts';
import { writeZip } from '../transfer/zip.ts';

async function contentOf(services: Services, target: Target) {
  const { store } = services;
  if ('hash' in target) return (await readLinked(store, target)) as Uint8Array<ArrayBuffer>;
  if ('qrCode' in target) return qrCode(target.qrCode);
  const project = await findProject(store.db, target.project);
  if ('kitVersion' in target) return writeZip(nativeKit(services, project, target.kitVersion));
  if ('version' in target) return writeZip(exportFiles(services, project, target.version, target.withData));
  const { exportCsv } = await import('../transfer/csv/export.ts');
  return ReadableStream.from(await exportCsv(store, project, target.stage, target.collection));
}

/** Answers a signed link. A project's file is a stranger's, so it is offered as a download that cannot run on this origin. */
export async function download(services: Services, token: string): Promise<Response> {
  const target = services.links.open(token);
  const { name } = target;
  const picture = 'qrCode' in target || ('hash' in target && target.picture);
  const body = await contentOf(services, target);
  const fileName = encodeName(posix.basename(name));
  return new Response(body, {
    headers: {
      'content-type':
        ('hash' in target && target.mediaType) ||
        contentTypeOf(name).replace(/^text\/.*|.*xml$/, 'application/octet-stream'),
      'content-disposition': `${picture ? 'inline' : 'attachment'}; filename*=UTF-8''${fileName}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-cache',
    },
  });
}
