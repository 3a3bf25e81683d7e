import { expect, onTestFinished, test } from 'vitest';
import { createApp, marking, markOf, marksPath } from '../../../soak/app.ts';
import { audit } from '../../../soak/audit.ts';
import { createCaller } from '../../../soak/caller.ts';
import { actions } from '../../../soak/client.ts';
import { instructionFor } from '../../../soak/model.ts';
import { createReport } from '../../../soak/report.ts';
import { held } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });

const lost = 'no acknowledged write is lost';
const twice = 'no edit lands twice';
const halfPublished = 'no visitor gets a half-published app';
const [changed, edited, recorded] = [0, 1, 2].map((step) => markOf(0, step));

const adding = (mark) => [{ calls: [{ name: 'change_files', input: { changes: marking(mark) } }] }, { text: 'Done.' }];

/** An app after one of each kind of write, as a client of the soak leaves it. */
async function workedApp() {
  const app = await createApp(createCaller(server, server.owner.key), 'Soaked');
  const step = { app, door: 'REST', report: createReport() };
  await actions.change({ ...step, mark: changed });
  server.model.script(...adding(edited));
  await actions.edit({ ...step, mark: edited });
  const call = (name, args) => server.owner.call(name, { project_id: app.id, ...args });
  app.versions.set(edited, (await call('edit_status', { wait: 50 })).version);
  await actions.writeRecords({ ...step, mark: recorded });
  await actions.publish(step);
  return { app, call, step };
}

async function failedChecks(app) {
  const report = createReport();
  await audit(app, report);
  return [...new Set(report.violations.map(({ check }) => check))];
}

const harms = {
  'no harm': [[], () => {}],
  'a change that is gone': [[lost], ({ call }) => call('restore_version', { version: 2 })],
  'a record that is gone': [
    [lost],
    ({ app, call }) => {
      const [id] = app.records.keys();
      return call('change_records', { collection: 'notes', stage: 'live', changes: [{ id, delete: true }] });
    },
  ],
  'a publish that is undone': [[lost], ({ call }) => call('publish_project', { version: 2 })],
  'an edit made again': [
    [twice],
    ({ call }) => {
      server.model.script(...adding(edited));
      return call('edit_project', { instruction: instructionFor(edited) });
    },
  ],
  'a failed edit that landed': [
    [twice],
    async ({ call }) => {
      const mark = markOf(1, 0);
      server.model.script({ status: 400 });
      await call('edit_project', { instruction: instructionFor(mark) }).catch(() => {});
      await call('change_files', { changes: marking(mark) });
    },
  ],
  'a run that never ends': [
    ['every run reaches done'],
    async ({ call }) => {
      const pause = held({ text: 'Never sent.' });
      server.model.script(pause.reply);
      await call('edit_project', { instruction: instructionFor(markOf(1, 0)), wait: 0 });
      await pause.reached;
      onTestFinished(() => call('cancel_edit', { run_id: 'latest' }));
    },
  ],
  'a script without its styles': [
    [halfPublished],
    async ({ app, call, step }) => {
      const changes = marking(markOf(1, 0)).filter(({ path }) => path === marksPath);
      const { version } = await call('change_files', { changes, message: markOf(1, 0) });
      app.versions.set(markOf(1, 0), version);
      await actions.publish(step);
    },
  ],
  'a page whose script is missing': [
    [halfPublished, lost],
    async ({ app }) => {
      await server.db().deleteFrom('siteFiles').where('projectId', '=', app.id).where('path', 'like', '%.js').execute();
      await server.restart();
    },
  ],
};

test.each(Object.keys(harms))('the audit of a soak names the checks broken by %s', async (name) => {
  const [expected, harm] = harms[name];
  const worked = await workedApp();
  await harm(worked);
  expect(await failedChecks(worked.app)).toEqual(expected);
});
