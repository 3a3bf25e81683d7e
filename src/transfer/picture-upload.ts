import type { IncomingMessage } from 'node:http';
import { recordUpload } from '../accounts/activity.ts';
import { readBody } from '../core/http.ts';
import { limits, megabytes } from '../core/limits.ts';
import type { UploadTarget } from '../core/links.ts';
import { identifyPicture, kindOfPath, type PictureKind, pictureKinds, whyNoPicture } from '../core/picture-kinds.ts';
import { withoutLocation } from '../core/picture-location.ts';
import { Refusal, type RefusalCode } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import { findProject } from '../projects/find.ts';
import { filesOf } from '../projects/versions.ts';
import { changeFiles } from '../projects/write.ts';

export type UploadFacts = Awaited<ReturnType<typeof describeUpload>>;

/** The usual sentences name tools, which mean nothing to the person who holds the link. */
const forPerson: Partial<Record<RefusalCode, string>> = {
  not_found: 'The app that this link is for has been deleted: restore it, or ask for a new link.',
  edit_running: 'The app is being edited right now, so the picture was not saved: try again when the edit is done.',
};

function reword(error: unknown): never {
  const sentence = error instanceof Refusal && forPerson[error.code];
  throw sentence ? new Refusal(error.code, sentence) : error;
}

/** A link writes pictures only, so that whoever gets hold of one cannot change the app's code. */
export function kindToUpload(path: string): PictureKind {
  const kind = kindOfPath(path);
  if (kind) return kind;
  const endings = Object.keys(pictureKinds).join(', ');
  throw new Refusal(
    'invalid_input',
    `The path ${quote(path)} is not a picture's: give one that ends in ${endings}, such as public/logo.png.`,
  );
}

export async function describeUpload({ store }: ProjectDeps, { project: key, path }: UploadTarget) {
  const project = await findProject(store.db, key).catch(reword);
  const { label, mediaType } = pictureKinds[kindToUpload(path)];
  const replaces = (await filesOf(store, project)).tree.has(path);
  return { projectName: project.name, path, kind: label, mediaType, mostBytes: limits.fileBytes, replaces };
}

function refuseOtherKinds(path: string, content: Uint8Array): void {
  const wanted = kindToUpload(path);
  const kind = identifyPicture(content)?.kind;
  if (kind === wanted) return;
  const { label } = pictureKinds[wanted];
  const sentence = kind
    ? `This picture is in ${pictureKinds[kind].label} format, and ${quote(path)} must be ${label}: convert it, or ask for a link that ends in .${kind}.`
    : `This file ${whyNoPicture(content)}: choose a picture in ${label} format.`;
  throw new Refusal('change_refused', sentence);
}

/** Makes the request's body the project's next version of that one file. */
export async function uploadPicture(deps: ProjectDeps, target: UploadTarget, incoming: IncomingMessage) {
  const { project, path } = target;
  const content = await readBody(incoming, limits.fileBytes).catch((error: Refusal) => {
    if (error.code !== 'too_large') throw error;
    throw new Refusal('too_large', `This file is over the limit of ${megabytes(limits.fileBytes)}: make it smaller.`);
  });
  refuseOtherKinds(path, content);
  const changes = [
    { path, content: withoutLocation(content, kindToUpload(path)).toString('base64'), encoding: 'base64' as const },
  ];
  const written = await changeFiles(deps, project, { changes, message: `Upload ${path}` }).catch(reword);
  await recordUpload(deps.store.db, target, written.project.version);
  return { path, version: written.project.version };
}
