import { z } from 'zod';
import { backendFile } from '../../build/backend-file.ts';
import { devices, type Step } from '../../check/types.ts';
import { describeProblem } from '../../core/problem.ts';
import { Refusal } from '../../core/refusal.ts';
import { envBlanker } from '../../hosting/env-blanking.ts';
import { type BuiltApp, inspect, viewers } from '../../hosting/inspect.ts';
import { linkScreenshot } from '../../hosting/pictures.ts';
import { buildOf } from '../../projects/sites.ts';
import { filesOf, resolveVersion } from '../../projects/versions.ts';
import { fields, projectId, text, typedText, version } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { type Context, defineOperation, picture } from '../operation.ts';
import { fitting } from '../paging.ts';
import { problem } from '../project-view.ts';

const step = fields({
  click: text(200).optional().describe('The visible text or label of what to click.'),
  fill: text(200).optional().describe('The label or placeholder of a field.'),
  value: typedText(2000).optional().describe('What to type or choose, with fill; true or false for a checkbox.'),
});

function readStep({ click, fill, value }: z.output<typeof step>, index: number): Step {
  if (click?.trim() && !fill && !value) return { click };
  if (!click && fill?.trim() && value !== undefined) return { fill, value };
  throw new Refusal('invalid_input', `Step ${index + 1} is unclear: give it click alone, or fill with value.`);
}

function readPath(given: string): string {
  const path = given.trim();
  if (!/^([a-z]+:)?\/\//i.test(path)) return path.startsWith('/') ? path : `/${path}`;
  throw new Refusal('invalid_input', 'The argument path is a whole address: give its path alone, such as /about.');
}

async function openApp(context: Context, id: string, requested?: number): Promise<BuiltApp> {
  async function saved() {
    const project = await ownProject(context, id);
    const number = resolveVersion(project, requested);
    const { store } = context;
    return { sources: await filesOf(store, project, number), build: await buildOf(context, project, number) };
  }
  const { sources, build } = await (context.draft && requested === undefined ? context.draft.built() : saved());
  if (build.site) return { projectId: id, sources, site: build.site, pins: build.pins };
  const cause = (await envBlanker(sources))(build.problems.slice(0, 1).map(describeProblem).join(''));
  throw new Refusal('not_working', `The app does not build (${cause}), so there is nothing to load: fix that first.`);
}

export default defineOperation({
  name: 'inspect_app',
  title: 'Look at an app',
  description:
    'Loads a page of the app in a real browser with no network, takes the given steps, and reports crashes at their source lines, a blank page, console errors and what the page shows, as text and a screenshot. backendRefusals lists the requests that the backend turned down, which is no fault where the page expects and handles that. It works on a copy of the preview data, so nothing done in the page is kept.',
  route: 'POST /projects/{project_id}/inspection',
  hints: { readOnly: true },
  input: {
    project_id: projectId,
    path: text(2000).default('/').describe('Such as /about.'),
    device: z.enum(devices).default('desktop'),
    version,
    as: z.enum(viewers).default('visitor').describe('Who is signed in. No account has to be made first.'),
    steps: z.array(step).max(20).optional().describe('In order. Each is click, or fill with value.'),
  },
  output: {
    problems: z.array(problem).describe('Uncaught errors, a blank page or a hang.'),
    consoleErrors: z.array(z.string()),
    backendRefusals: z
      .array(z.string())
      .optional()
      .describe('Requests that the backend turned down, each with its reason. One that the page handles is no fault.'),
    finalPath: z.string(),
    notChecked: z.string().optional().describe('Present when the page redirected, or needs the network.'),
    stepError: z.string().optional().describe('Present when a step could not be taken; later ones were left out.'),
    outline: z.string().describe("The page's text and controls."),
    screenshotUrl: z.string().optional().describe('Absent when the page hangs.'),
  },
  async run({ project_id, path, device, version, as: viewer, steps = [] }, context) {
    const request = { path: readPath(path), device, viewer, steps: steps.map(readStep), outline: true };
    const app = await openApp(context, project_id, version);
    if (viewer !== 'visitor' && !app.sources.tree.has(backendFile)) {
      throw new Refusal(
        'invalid_input',
        `This app has no ${backendFile}, so nobody can sign in: leave out the argument as.`,
      );
    }
    // What the editing model reads goes to its provider, and a picture cannot be blanked.
    const seen = await inspect(
      context,
      app,
      { ...request, picture: context.draft ? undefined : 'screenshot', signal: context.signal() },
      context.draft && (await envBlanker(app.sources)),
    );
    if ('notRun' in seen) throw new Refusal('unavailable', `The app was not inspected. ${seen.notRun}`);

    const { picture: image, problems, consoleErrors, backendRefusals, outline = '', ...rest } = seen;
    return {
      problems: fitting(problems, 4000),
      consoleErrors: fitting(consoleErrors, 4000),
      ...(backendRefusals.length > 0 && { backendRefusals: fitting(backendRefusals, 1500) }),
      ...rest,
      outline,
      ...(image && { screenshotUrl: await linkScreenshot(context, image), [picture]: image }),
    };
  },
});
