import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { headingEdit, held } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true, env: { SETHERION_EDITS_AT_ONCE: '2' } });
const soon = { timeout: 20_000 };

async function ask(account, instruction) {
  const app = await account.project();
  const run = await app.call('edit_project', { instruction, wait: 0 });
  return { ...app, run };
}

test("edits wait for room as running, and another account's go past them", async () => {
  const [busy, other] = [await server.newAccount(), await server.newAccount()];
  const pause = held({ text: 'Answered.' });
  server.model.answer(pause.reply);
  const begun = () => server.model.requests.map(({ text }) => text.match(/Question (\w+)/)[1]);
  const apps = [];
  for (const name of ['first', 'second', 'dropped', 'third']) apps.push(await ask(busy, `Question ${name}`));
  await pause.reached;
  apps.push(await ask(other, 'Question other'));
  await expect.poll(begun, soon).toEqual(['first', 'other']);
  expect(await apps[1].call('edit_status')).toMatchObject({ status: 'running' });

  const [dropped] = apps.splice(2, 1);
  expect(await dropped.call('cancel_edit')).toMatchObject({ cancelled: true });
  pause.release();
  for (const app of apps) expect(await app.call('edit_status', { wait: 50 })).toMatchObject({ status: 'done' });
  expect(begun()).toEqual(['first', 'other', 'second', 'third']);
});

test('edits sent together cannot pass the cap on an account, and a repeat still joins', async () => {
  const account = await server.newAccount();
  const pause = held({ text: 'Answered.' });
  server.model.answer(pause.reply);
  for (let open = 0; open < limits.openEditsInAccount - 1; open++) await ask(account, 'Wait.');
  const apps = await Promise.all([1, 2, 3, 4].map(() => account.project()));
  const send = ({ id }) => account.rest('POST', `/projects/${id}/edits`, { prompt: 'Wait.', wait: 0 });
  const answers = await Promise.all(apps.map(send));
  const statuses = answers.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([202, 429, 429, 429]);
  const [admitted, refused] = [statuses.indexOf(202), statuses.indexOf(429)];
  expect(answers[refused].headers['retry-after']).toBe('30');
  expect(answers[refused].json.error).toContain('100 edits running');
  expect((await send(apps[admitted])).status).toBe(202);
  await apps[admitted].call('cancel_edit');
  expect((await send(apps[refused])).status).toBe(202);
}, 180_000);

/** An open run that no queue knows of, as a restore leaves it. */
async function restoredRun(attemptsUsed) {
  const app = await server.owner.project();
  const run = { id: randomUUID(), projectId: app.id, prompt: 'Say open.', model: 'auto', status: 'running' };
  const counts = { attempt: attemptsUsed, attemptsUsed, startedAt: Date.now() };
  await server
    .db()
    .insertInto('runs')
    .values({ ...run, ...counts })
    .execute();
  return { ...app, ending: { run_id: run.id, wait: 50 } };
}

test('an open run that was never queued is taken up', async () => {
  server.model.script(...headingEdit('Open'));
  const app = await restoredRun(2);
  expect(await app.call('edit_status', app.ending)).toMatchObject({ status: 'done', version: 2 });
});

test('an edit that the server has died on three times fails, and frees its project', async () => {
  const app = await restoredRun(3);
  expect(await app.refused('edit_status', app.ending)).toMatch(/^The edit is done and failed.*send it again/);
  expect(await app.write({ 'a.md': 'A' })).toMatchObject({ version: 2 });
});
