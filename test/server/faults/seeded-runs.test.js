import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../support/browser.js';
import { send } from '../../support/http.js';
import { startModel } from '../../support/model/server.js';
import { appWith, drawPlans, moves, providerFaults } from './plans.js';
import { restartingServer } from './restarting-server.js';

const seed = Number(process.env.TEST_SEED ?? 1);
const [withoutCheck, withCheck] = process.env.TEST_ENGINE === 'postgres' ? [30, 10] : [170, 30];
const projectsAtOnce = 5;

/** Follows the plan. A step is known by its conversation's length, so one that is asked for again gets the same move. */
function misbehave(run, { body }) {
  const { plan, lengths } = run;
  const { length } = body.messages;
  if (length < lengths.at(-1)) run.paidAgain = true;
  if (!lengths.includes(length)) lengths.push(length);
  const step = lengths.indexOf(length);
  if (step === plan.faultStep && run.faultsSent < plan.faults.length)
    return providerFaults[plan.faults[run.faultsSent++]];
  if (step === Math.max(0, plan.steps.length - plan.upsetStepsBeforeEnd)) run.upset ??= run.beUpset();
  const move = plan.steps[step] ?? plan.ever;
  if (move === 'mark') run.marked = true;
  return { ...moves[move](plan.mark), usage: { input: 10, output: 10 } };
}

async function stateOf(owner, id) {
  const call = (name, args) => owner.call(name, { project_id: id, ...args });
  const { project } = await call('get_project');
  const sources = {};
  for (const path of Object.keys(appWith([]))) sources[path] = (await call('read_file', { path })).content;
  return {
    version: project.version,
    others: (await call('list_files')).files.filter(({ path }) => !(path in sources)),
    sources,
    preview: (await send(project.previewUrl)).text,
  };
}

/** What the preview shows in a browser of the test's own, whatever the server says of it. */
async function marksShown(owner, id, context) {
  // A page is not used twice: after a kill, its late error page would interrupt the next visit.
  const page = await context.newPage();
  try {
    await page.goto((await owner.call('get_project', { project_id: id })).project.previewUrl);
    await page.getByRole('heading', { name: 'Marks' }).waitFor();
    return await page.getByRole('listitem').allTextContents();
  } finally {
    await page.close();
  }
}

async function carryOut(server, projectId, run) {
  const { mark, upset, upsetDelayMs } = run.plan;
  const edits = `/projects/${projectId}/edits`;
  const started = server.use(async (owner) => {
    const { json } = await owner.rest('POST', edits, { prompt: `Add ${mark}.`, wait: 0 }, { 'idempotency-key': mark });
    if (!json.runId) throw new Error(json.error);
    return json.runId;
  });
  run.beUpset = async () => {
    if (!upset) return;
    await sleep(upsetDelayMs);
    if (upset !== 'cancel') return server.restart(upset);
    const run_id = await started;
    run.cancelled = (
      await server.use((owner) => owner.call('cancel_edit', { project_id: projectId, run_id }))
    ).cancelled;
  };
  const path = `${edits}/${await started}?wait=50`;
  const result = await server.use(async (owner) => {
    const { json } = await owner.rest('GET', path);
    expect(json.status, mark).toBe('done');
    return json;
  });
  await run.upset;
  return result;
}

/** Takes plans from the queue for one project, checks it after each, and gives how each run ended. */
async function workThrough(queue, { server, runs, browser, check }) {
  const context = await browser.newContext();
  const { id } = await server.use(async (owner) => {
    const project = await owner.project();
    await project.write(appWith([]));
    return project;
  });
  const marks = [];
  const endings = [];
  let before = await server.use((owner) => stateOf(owner, id));

  for (const plan of queue) {
    const run = { plan, lengths: [], faultsSent: 0 };
    runs.set(plan.mark, run);
    const result = await carryOut(server, id, run);
    const after = await server.use((owner) => stateOf(owner, id));
    const story = `seed ${seed}: ${JSON.stringify({ plan, result })}`;
    expect(run.paidAgain, story).toBeUndefined();
    if (run.cancelled) expect(result.code, story).toBe('edit_cancelled');

    if (result.ok && run.marked) {
      marks.push(plan.mark);
      expect(after, story).toMatchObject({
        version: before.version + 1,
        others: before.others,
        sources: appWith(marks),
      });
      expect(result, story).toMatchObject({ version: after.version, checks: { browser: check } });
      expect(await server.use((owner) => marksShown(owner, id, context)), story).toEqual(marks);
      endings.push('landed');
    } else {
      expect(after, story).toEqual(before);
      if (!result.ok) expect(result.error, story).toMatch(/^The edit is done and /);
      endings.push(result.code ?? 'answered');
    }
    before = after;
  }
  return endings;
}

test.for([
  { count: withoutCheck, check: 'not-run' },
  { count: withCheck, check: 'passed' },
])(
  '$count runs with a misbehaving model, provider faults, cancels and kills each land whole or change nothing (browser check $check)',
  { timeout: 400_000 },
  async ({ count, check }) => {
    const model = await startModel();
    onTestFinished(model.close);
    const runs = new Map();
    // Files and summaries hold the marks of earlier runs, which are lower.
    const newestMark = (text) => `mark-${Math.max(...[...text.matchAll(/mark-(\d+)/g)].map(([, number]) => number))}`;
    model.answer((request) => misbehave(runs.get(newestMark(request.text)), request));
    const server = await restartingServer({ ...model.env, SETHERION_BROWSER: check === 'passed' ? '' : 'off' });
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());

    const queue = (await drawPlans({ seed, count, browser: check === 'passed' })).values();
    const work = () => workThrough(queue, { server, runs, browser, check });
    const endings = (await Promise.all(Array.from({ length: projectsAtOnce }, work))).flat();

    expect(endings).toHaveLength(count);
    // A server that failed every edit would keep the promise too.
    expect(endings.filter((ending) => ending === 'landed').length).toBeGreaterThan(count / 4);
    expect(endings).toContain('edit_failed');
  },
);
