import { gzipSync } from 'node:zlib';
import { createEditor, type EditKind, editedPath, editKinds } from '../apps/edits.ts';
import type { AppFiles } from '../apps/files.ts';
import { tailwind3App } from '../apps/tailwind3.ts';
import { tailwind4App } from '../apps/tailwind4.ts';
import { textOfKind } from '../preview.ts';
import { createProject } from '../project.ts';
import { milliseconds, percentile, type Row, type Run, type Scenario } from '../scenario.ts';
import { startVite } from '../vite.ts';

interface Comparison {
  app(): Promise<AppFiles>;
  vite: 'api' | 'command';
  /** For each kind of edit. */
  viteBuilds: number;
  /** How many times faster than Vite an edit must be. Below 1, it may be slower. */
  targets: Partial<Record<EditKind, number>>;
  compareCss?: boolean;
}

const measures = { text: 'Text changed', class: 'New class', import: 'New import' };
const editsOfKind = { text: 31, class: 31, import: 7 };
const warmUps = 10;

function timeRow(kind: EditKind, ours: number, theirs: number, vite: string, least?: number): Row {
  const describe = (speed: number, digits?: number) => {
    const times = speed < 1 ? 1 / speed : speed;
    return `${digits ? times.toFixed(digits) : times}× ${speed < 1 ? "Vite's time" : 'faster'}`;
  };
  return {
    measure: measures[kind],
    ours: milliseconds(ours),
    baseline: `${milliseconds(theirs)}, ${vite}`,
    ratio: describe(theirs / ours, 1),
    target: least
      ? { text: `${least < 1 ? 'At most' : 'At least'} ${describe(least)}`, met: theirs / ours >= least }
      : undefined,
  };
}

function sizeRow(ourFiles: string[], viteFiles: Buffer[]): Row {
  const size = (files: (string | Buffer)[]) => files.reduce((sum, file) => sum + gzipSync(file).length, 0) / 1024;
  const [ours, theirs] = [size(ourFiles), size(viteFiles)];
  return {
    measure: 'Scripts and CSS, gzipped',
    ours: `${ours.toFixed(0)} KB`,
    baseline: `${theirs.toFixed(0)} KB`,
    ratio: `${(ours / theirs).toFixed(2)}× Vite's size`,
    target: { text: 'At most 1.15×', met: ours / theirs <= 1.15 },
  };
}

async function cssRow({ startServer }: Run, files: AppFiles, css: string): Promise<Row> {
  const fresh = await createProject(await startServer(), files);
  const met = textOfKind(fresh.assets, '.css') === css;
  return {
    measure: "CSS after the changes, against a new server's",
    ours: met ? 'Equal' : 'Different',
    target: { text: 'Equal', met },
  };
}

async function* compare(comparison: Comparison, run: Run): AsyncIterable<Row> {
  const files = await comparison.app();
  const project = await createProject(run.server, files);
  await using vite = await startVite(files, comparison.vite);
  const nextEdit = createEditor();
  let { assets } = project;
  let content = '';

  const viteWarmUps = comparison.vite === 'api' ? 3 : 1;
  for (let index = 0; index < (run.quick ? 0 : warmUps); index++) {
    const edit = nextEdit(index % 2 ? 'text' : 'class');
    await project.apply(edit);
    if (index < viteWarmUps) await vite.build(edit.content);
  }

  for (const kind of editKinds) {
    const edits = Array.from({ length: run.quick ? 2 : editsOfKind[kind] }, () => nextEdit(kind));
    const ours: number[] = [];
    const theirs: number[] = [];
    for (const edit of edits) {
      const { value, ms } = await project.apply(edit);
      ours.push(ms);
      assets = value;
      content = edit.content;
    }
    // The last edits, so that both sides end on the same files.
    for (const edit of edits.slice(run.quick ? -1 : -comparison.viteBuilds))
      theirs.push(await vite.build(edit.content));
    yield timeRow(kind, percentile(ours, 0.5), percentile(theirs, 0.5), vite.name, comparison.targets[kind]);
  }

  yield sizeRow([...assets.values()], vite.output());
  if (comparison.compareCss) yield await cssRow(run, { ...files, [editedPath]: content }, textOfKind(assets, '.css'));
}

const comparisons: Record<string, Comparison> = {
  '30-pages': {
    app: () => tailwind4App(30),
    vite: 'api',
    viteBuilds: 7,
    targets: { text: 10, class: 10, import: 1 / 1.5 },
  },
  'tailwind-3': {
    app: tailwind3App,
    vite: 'command',
    viteBuilds: 3,
    targets: { text: 20, class: 20 },
    compareCss: true,
  },
  '300-pages': { app: () => tailwind4App(300), vite: 'api', viteBuilds: 5, targets: { text: 3, class: 3 } },
};

export const changeScenarios: Scenario[] = Object.entries(comparisons).map(([name, comparison]) => ({
  name,
  run: (run) => compare(comparison, run),
}));
