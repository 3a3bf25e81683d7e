import { z } from 'zod';
import { textOf } from '../../core/text.ts';
import { readOne } from '../../core/tree.ts';
import { contentTypeOf } from '../../hosting/site.ts';
import { normalizePath, noSuchFile } from '../../projects/paths.ts';
import { anyText, offset, projectId, version } from '../arguments.ts';
import { visibleFiles } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOfText } from '../paging.ts';

export default defineOperation({
  name: 'read_file',
  title: 'Read a file',
  description:
    "Gives a file's text exactly as stored, in pages if it is long. For a binary file it gives the type and a download link.",
  route: 'GET /projects/{project_id}/file',
  input: { project_id: projectId, path: anyText().describe('Such as src/App.tsx.'), version, offset },
  output: {
    path: z.string(),
    bytes: z.int(),
    ...z.object({ ...paged, content: z.string(), type: z.string(), downloadUrl: z.string() }).partial().shape,
  },
  async run({ project_id, path: givenPath, version, offset }, context) {
    const { tree, read } = await visibleFiles(context, project_id, version);
    const path = normalizePath(givenPath);
    const ref = tree.get(path);
    if (!ref) throw noSuchFile(path, tree);

    const whole = textOf(await readOne(read, ref.hash));
    if (whole === undefined) {
      // A link is a credential, and what the editing model reads goes to its provider.
      const link = context.draft ? {} : { downloadUrl: context.links.sign({ hash: ref.hash, name: path }) };
      return { path, bytes: ref.bytes, type: contentTypeOf(path).replace(/;.*/, ''), ...link };
    }
    const { text, ...position } = pageOfText(whole, offset);
    return { path, bytes: ref.bytes, ...position, content: text };
  },
});
