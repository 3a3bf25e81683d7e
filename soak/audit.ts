import { type App, marksIn, marksPath, unmarkedVersion } from './app.ts';
import { causeIn } from './caller.ts';
import type { RunView } from './client.ts';
import type { Report } from './report.ts';
import { visit } from './visit.ts';

type Edit = RunView & { prompt: string };

/** Enough to reach every node behind the proxy. */
const lastVisits = 6;

const editsOf = ({ caller, id }: App) => caller.list<Edit>('list_edits', 'edits', { project_id: id });

const repeatsIn = (marks: string[]) => new Set(marks.filter((mark, at) => marks.indexOf(mark) !== at));

export async function isAtRest(app: App): Promise<boolean> {
  return (await editsOf(app)).every(({ status }) => status === 'done');
}

const lost = (app: App, report: Report, what: string) =>
  report.violation('no acknowledged write is lost', `${app.url}: ${what}`);

async function auditVersions(app: App, report: Report): Promise<void> {
  const project = { project_id: app.id };
  const twice = (what: string) => report.violation('no edit lands twice', `${app.url}: ${what}`);
  const edits = await editsOf(app);
  const history = await app.caller.list<{ version: number; message: string }>('list_versions', 'versions', project);
  const marks = marksIn(
    (await app.caller.call<{ content: string }>('read_file', { ...project, path: marksPath })).content,
  );
  const hasLanded = (mark: string, at?: number) =>
    marks.includes(mark) && history.some(({ version, message }) => version === at && marksIn(message)[0] === mark);

  for (const [mark, version] of app.versions) {
    if (!hasLanded(mark, version)) lost(app, report, `${mark} was saved as version ${version}, and is gone.`);
  }
  for (const id of app.runIds) {
    if (!edits.some(({ runId }) => runId === id)) lost(app, report, `the run ${id} is gone.`);
  }
  for (const mark of repeatsIn(marks)) twice(`${mark} is in the app more than once.`);
  for (const mark of repeatsIn(history.flatMap(({ message }) => marksIn(message)))) twice(`${mark} made two versions.`);
  for (const mark of repeatsIn(edits.flatMap(({ prompt }) => marksIn(prompt)))) twice(`${mark} has two runs.`);

  for (const { runId, prompt, status, ok, version, error = '' } of edits) {
    const [mark = ''] = marksIn(prompt);
    if (status !== 'done') report.violation('every run reaches done', `${app.url}: the run ${runId} still runs.`);
    else if (ok && !hasLanded(mark, version)) lost(app, report, `the run ${runId} succeeded, and ${mark} is gone.`);
    // Whoever is told of the failure sends the edit again.
    else if (!ok && marks.includes(mark)) twice(`the run ${runId} says that it failed, but ${mark} landed.`);
    else
      report.count('Audited', ok ? 'runs that landed' : `runs that failed: ${causeIn(error.replace(/^.*?[.:] /, ''))}`);
  }
  report.count('Audited', 'versions', history.length - unmarkedVersion);
}

async function auditRecords(app: App, report: Report): Promise<void> {
  const args = { project_id: app.id, collection: 'notes', stage: 'live' };
  const records = await app.caller.list<{ id: string; mark: string }>('list_records', 'records', args);
  const stored = new Map(records.map(({ id, mark }) => [id, mark]));
  for (const [id, mark] of app.records) {
    if (stored.get(id) !== mark) lost(app, report, `the record ${id} is gone.`);
  }
  report.count('Audited', 'records', records.length);
}

async function auditLiveApp(app: App, report: Report): Promise<void> {
  const { project } = await app.caller.call<{ project: { publishedVersion: number } }>('get_project', {
    project_id: app.id,
  });
  const live = project.publishedVersion;
  if (live !== app.published && !app.maybePublished.has(live)) {
    lost(app, report, `version ${app.published} was published, but ${live} is live.`);
  }
  for (const { value, cause } of await Promise.all(Array.from({ length: lastVisits }, () => visit(app, report)))) {
    if (value !== live) lost(app, report, `version ${live} is published, but a visitor got ${value ?? cause}.`);
  }
}

/** Holds what is stored against what the clients were told, once the faults are over. */
export async function audit(app: App, report: Report): Promise<void> {
  await auditVersions(app, report);
  await auditRecords(app, report);
  await auditLiveApp(app, report);
}
