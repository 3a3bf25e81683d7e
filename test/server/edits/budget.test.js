import { expect, test } from 'vitest';
import { accountAt } from '../../support/account.js';
import { editWith, held, writing } from '../../support/edits.js';
import { signInOwner, signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { button, signIn, submit, useBrowser } from '../studio/studio.js';

const server = useSetherion({ model: true });
const openPage = useBrowser(server);
const usage = { input: 900, output: 100 };
const change = { ...writing('a.md', 'A'), usage };
const done = { text: 'Done.', usage };

async function member() {
  const [owner, person] = [await signInOwner(server), await signUpPerson(server)];
  const account = accountAt(server, person.key);
  const app = await account.project();
  return {
    ...person,
    account,
    app,
    edit: (...replies) => editWith(server, app, replies, { account }),
    setBudget: (daily_tokens, by = owner) => by.rest('PATCH', `/people/${person.id}/budget`, { daily_tokens }),
    used: async () => (await owner.rest('GET', '/people')).json.people.find(({ id }) => id === person.id).tokensToday,
  };
}

test('a spent budget stops an edit between steps and refuses the next, until the next UTC day', async () => {
  const { id, app, edit, setBudget, used } = await member();
  expect((await setBudget(2000)).json).toEqual({ ok: true, dailyTokens: 2000, tokensToday: 0 });
  const stopped = await edit(change, change, done);
  expect(stopped.run.error).toMatch(/^The edit is done and failed.*2,000 tokens, which resets at 00:00 UTC on \d{4}-/);
  expect(stopped.run.usage.modelCalls).toBe(2);
  expect(await used()).toBe(2000);

  const refused = await edit(done);
  expect(refused).toMatchObject({ run: { code: 'rate_limited', retryAfterSeconds: expect.any(Number) }, requests: [] });
  expect(await app.write({ 'b.md': 'B' })).toMatchObject({ version: 2 });
  expect((await (await member()).edit(done)).run.ok).toBe(true);

  await server.db().updateTable('tokenUse').set({ day: '2000-01-01' }).where('userId', '=', id).execute();
  expect((await edit(change, done)).run).toMatchObject({ ok: true, version: 3 });
});

test('a cancelled edit counts, with the request that was cut short', async () => {
  const { app, used } = await member();
  const pause = held(done);
  server.model.script(change, pause.reply);
  await app.call('edit_project', { instruction: 'Write.', wait: 0 });
  await pause.reached;
  expect(await used()).toBe(1000);
  await app.call('cancel_edit');
  expect(await used()).toBeGreaterThan(2000);
});

test('a provider that counts no tokens is charged an estimate', async () => {
  const { edit, used } = await member();
  const { run } = await edit({ text: 'Done.', usage: { input: 0, output: 0 } });
  expect(run.usage.inputTokens).toBeGreaterThan(1000);
  expect(await used()).toBe(run.usage.inputTokens + run.usage.outputTokens);
});

test('only the owner sets a budget, to a whole number', async () => {
  const person = await member();
  expect((await person.setBudget(9e9, person)).status).toBe(403);
  expect((await person.setBudget(-1)).status).toBe(400);
  expect((await person.setBudget(9e9)).json.dailyTokens).toBe(9e9);
  await person.setBudget(0);
  expect((await person.edit(done)).run.error).toContain('ask the owner');
});

test("the people page shows today's use, and changes a budget", async () => {
  const { email, edit } = await member();
  await edit(done);
  const page = await openPage({ locale: 'en-US' });
  await signIn(page, await signInOwner(server));
  await page.goto('/people');
  const row = page.getByRole('listitem').filter({ hasText: email });
  await row.getByText('1,000 of 20,000,000 tokens used today').waitFor();
  await button(row, 'Change budget').click();
  await submit(page.getByRole('dialog'), { 'Tokens a day': '500' });
  await row.getByText('1,000 of 500 tokens used today').waitFor();
  expect((await edit(done)).run.code).toBe('rate_limited');
}, 60_000);
