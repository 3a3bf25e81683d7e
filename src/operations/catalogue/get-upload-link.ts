import { z } from 'zod';
import { isPublicAddress } from '../../core/addresses.ts';
import { normalizePath, refuseClashes } from '../../projects/paths.ts';
import { filesOf } from '../../projects/versions.ts';
import { kindToUpload } from '../../transfer/picture-upload.ts';
import { anyText, projectId } from '../arguments.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'get_upload_link',
  title: 'Get a link for uploading a picture',
  description:
    'Gives a link to a page where a person adds a logo or photo from a computer or phone, with no sign-in. The picture becomes a new version of the app. The link lasts an hour and writes only that path.',
  route: 'POST /projects/{project_id}/upload-link',
  input: {
    project_id: projectId,
    path: anyText().describe('Such as public/logo.png or public/team.jpg. The ending sets the kind of picture.'),
  },
  output: { uploadUrl: z.string(), path: z.string(), message: z.string() },
  async run({ project_id, path: given }, context) {
    const project = await ownProject(context, project_id);
    const path = normalizePath(given);
    kindToUpload(path);
    const { tree } = await filesOf(context.store, project);
    if (!tree.has(path)) refuseClashes(tree, [path]);
    const sentences = [
      `Give the person this link. Once the picture has arrived, list_versions shows "Upload ${path}" after version ${project.version}.`,
      path.startsWith('public/') && `The app can show it from ${encodeURI(path.slice('public'.length))}.`,
      !isPublicAddress(context.addresses.url) && "The link opens only on this server's own computer or network.",
    ];
    const { credential, credentialId } = context.caller;
    const madeBy = { credential, credentialId };
    const uploadUrl = context.links.signUpload({ project: keyOf(context, project.id), path, madeBy });
    return { uploadUrl, path, message: sentences.filter(Boolean).join(' ') };
  },
});
