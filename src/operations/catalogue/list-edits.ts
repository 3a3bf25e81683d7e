import { z } from 'zod';
import { pictureKinds } from '../../core/picture-kinds.ts';
import { isoTime, isoTimeOrNull } from '../../core/time.ts';
import { picturesOf } from '../../edits/attachments.ts';
import { elementOf, listRuns } from '../../edits/runs.ts';
import { offset, projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { paged, pageOf } from '../paging.ts';
import { timestamp } from '../project-view.ts';
import { runView, viewRun } from '../run-view.ts';

const entry = z.object({
  ...runView,
  prompt: z.string(),
  startedAt: timestamp,
  finishedAt: timestamp.nullable(),
  pictures: z.array(z.object({ name: z.string(), use: z.enum(['look', 'asset']), url: z.string() })),
  element: z
    .object({ tag: z.string(), text: z.string(), selector: z.string(), classes: z.string(), path: z.string() })
    .nullable(),
});

export default defineOperation({
  name: 'list_edits',
  title: "List an app's edits",
  description: "Lists an app's edits, newest first: what was asked, what came with it, and how it went.",
  route: 'GET /projects/{project_id}/edits',
  tool: false,
  input: { project_id: projectId, offset },
  output: { ...paged, edits: z.array(entry) },
  async run({ project_id, offset }, context) {
    const { store, addresses, links } = context;
    const project = await ownProject(context, project_id);
    const { runs, total } = await listRuns(store.db, project.id, offset, 30);
    const ids = runs.map(({ id }) => id);
    const pictures = Map.groupBy(await picturesOf(store.db, ids), ({ runId }) => runId);
    const edits = runs.map((run) => ({
      ...viewRun(addresses, project, run),
      prompt: run.prompt,
      startedAt: isoTime(run.startedAt),
      finishedAt: isoTimeOrNull(run.finishedAt),
      pictures: (pictures.get(run.id) ?? []).map(({ name, use, hash, kind }) => ({
        name,
        use,
        url: links.sign({ hash, name: `picture.${kind}`, mediaType: pictureKinds[kind].mediaType }),
      })),
      element: elementOf(run) ?? null,
    }));
    return pageOf('edits', edits, total, offset);
  },
});
