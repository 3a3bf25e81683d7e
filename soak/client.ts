import { setTimeout as sleep } from 'node:timers/promises';
import { send } from '../test/support/http.js';
import { type App, marking, markOf, unmarkedVersion } from './app.ts';
import { type Answer, causeIn, type Door, patienceSeconds } from './caller.ts';
import { instructionFor } from './model.ts';
import type { Random } from './random.ts';
import type { Report } from './report.ts';
import { visit } from './visit.ts';
import { within } from './waiting.ts';

export interface Step {
  app: App;
  door: Door;
  mark: string;
  report: Report;
}

export interface RunView {
  runId: string;
  status: 'running' | 'done';
  ok: boolean;
  version?: number;
  error?: string;
}

const resends = 5;

/** Counts an answer, and gives its value if it has one. */
function noted<Value>(report: Report, work: string, { value, cause }: Answer<Value>): Value | undefined {
  if (cause === undefined) report.count('Acknowledged', work);
  else report.count('Not acknowledged', cause);
  return value;
}

async function change({ app, door, mark, report }: Step): Promise<void> {
  const args = { project_id: app.id, changes: marking(mark), message: mark };
  const answer = await app.caller.attempt<{ version: number }>(door, 'change_files', args);
  const saved = noted(report, `changes over ${door}`, answer);
  if (saved) app.versions.set(mark, saved.version);
}

/** Only REST can send an edit again safely, with its key. It does so even after an answer, as if that had been lost. */
async function edit({ app, door, mark, report }: Step): Promise<void> {
  const args = { project_id: app.id, [door === 'MCP' ? 'instruction' : 'prompt']: instructionFor(mark), wait: 5 };
  let answers = 0;
  for (let sent = 0; sent < (door === 'MCP' ? 1 : resends) && answers < 2; sent++) {
    if (sent > 0) await sleep(500);
    const answer = await app.caller.attempt<RunView>(door, 'edit_project', args, {
      headers: { 'idempotency-key': mark },
    });
    const run = noted(report, answers === 0 ? `edits over ${door}` : 'edits sent again', answer);
    if (!run) continue;
    answers++;
    app.runIds.add(run.runId);
    if (run.version) app.versions.set(mark, run.version);
  }
}

async function publish({ app, door, report }: Step): Promise<void> {
  const version = Math.max(unmarkedVersion, ...app.versions.values());
  if (version === app.published) return;
  app.everSentLive.add(version);
  const answer = await app.caller.attempt(door, 'publish_project', { project_id: app.id, version });
  if (noted(report, `publishes over ${door}`, answer)) app.published = version;
  else app.maybePublished.add(version);
}

async function writeRecords({ app, door, mark, report }: Step): Promise<void> {
  const changes = [{ create: { mark } }, { create: { mark } }];
  const args = { project_id: app.id, collection: 'notes', stage: 'live', changes };
  const answer = await app.caller.attempt<{ ids: string[] }>(door, 'change_records', args);
  for (const id of noted(report, `record writes over ${door}`, answer)?.ids ?? []) app.records.set(id, mark);
}

async function writeAsVisitor({ app, mark, report }: Step): Promise<void> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ mark }) };
  const answer: Answer<{ id: string }> = await within(
    patienceSeconds,
    send(new URL('/_api/data/notes', app.url), request),
  ).then(
    ({ status, text }) =>
      status < 300 ? { value: JSON.parse(text).record } : { cause: `HTTP ${status} for a visitor` },
    (error) => ({ cause: error.code ?? causeIn(error.message) }),
  );
  const record = noted(report, 'record writes by visitors', answer);
  if (record) app.records.set(record.id, mark);
}

async function look({ app, report }: Step): Promise<void> {
  noted(report, 'visits', await visit(app, report));
}

export const actions = { change, edit, publish, writeRecords, writeAsVisitor, look };

export const kindsOfWork = [
  ...['changes', 'edits', 'publishes', 'record writes'].flatMap((work) => [`${work} over MCP`, `${work} over REST`]),
  'record writes by visitors',
  'visits',
];

export interface Client {
  number: number;
  app: App;
  /** One of an app's clients publishes, so that the last acknowledged publish is known. */
  publishes: boolean;
  random: Random;
}

export async function work({ number, app, publishes, random }: Client, report: Report, stop: AbortSignal) {
  const common = [change, change, edit, writeRecords, writeRecords, writeAsVisitor, look, look, look];
  const mix = publishes ? [...common, publish, publish, publish] : common;
  for (let step = 0; !stop.aborted; step++) {
    await sleep(random.between(100, 2000));
    await random.pick(mix)({ app, door: random.pick(['MCP', 'REST'] as const), mark: markOf(number, step), report });
  }
}
