import { afterAll, beforeAll, expect, test } from 'vitest';
import { openJudge } from '../../eval/browser.ts';
import { createStartingApp, runTask } from '../../eval/run-task.ts';
import { startThrowawayServer } from '../../eval/server.ts';
import { tasks, tasksNamed } from '../../eval/tasks/index.ts';
import { home } from '../../eval/tasks/starting-apps.ts';
import { readSettings } from '../../src/core/settings.ts';
import { startModel } from '../support/model/server.js';
import { modelWritten } from './model-written.js';
import { repliesFor, solutions } from './solutions.js';

let model, server, judge;

beforeAll(async () => {
  model = await startModel();
  server = await startThrowawayServer(readSettings({ ...model.env, SETHERION_BROWSER: 'off' }));
  judge = await openJudge({ port: server.port });
});

afterAll(async () => {
  await judge?.close();
  await server?.close();
  await model.close();
});

/** The app has rendered by then, so there is no need to wait long for what will not come. */
const impatient = {
  withPage: (url, work) =>
    judge.withPage(url, (page) => {
      page.setDefaultTimeout(400);
      return work(page);
    }),
};

test.concurrent.for(tasks)('the judge of $name fails its starting app', async (task, { expect }) => {
  const { previewUrl } = await createStartingApp(server.api, task);
  const judging = impatient.withPage(previewUrl, (page) => task.judge({ page, answer: '', before: 0 }));
  await expect(judging).rejects.toThrow(/Timeout 400ms|^The (answer|page (threw|is wider))/);
});

test.for(tasks)('a solution passes $name', async (task) => {
  const replies = repliesFor(solutions[task.name]);
  model.script(...replies);
  const { passed, reason, modelCalls } = await runTask(server.api, judge, task);
  expect({ passed, reason, modelCalls }).toEqual({ passed: true, modelCalls: replies.length });
});

test.for(Object.entries(modelWritten))('the model-written replies pass %s', async ([name, replies]) => {
  const first = model.requests.length;
  model.script(...replies);
  const { passed, reason, modelCalls } = await runTask(server.api, judge, tasksNamed([name])[0]);
  expect({ passed, reason, modelCalls }).toEqual({ passed: true, modelCalls: replies.length });

  const prompt = model.requests[first].lastText;
  const inputs = replies.flatMap(({ calls = [] }) => calls.map(({ input }) => input));
  const unread = inputs
    .flatMap(({ changes = [] }) => changes.map(({ path }) => path))
    .filter((path) => prompt.includes(`\n${path}\n`) && !inputs.some((input) => input.path === path));
  for (const path of unread) expect(prompt).toContain(`<file path="${path}">`);
  expect(prompt).not.toMatch(/<file path=".*(ScrollToTop|SignInForm)/);
});

const change = (find, replace) => [{ path: home, find, replace }];

test.for([
  ['one-word', [change('your idea', 'your tale')], /Ready for your story/],
  ['make-it-bigger', [solutions['make-it-bigger'][0], change('text-4xl', 'text-6xl')], /no bigger/],
  ['question', ['On Mondays.'], /does not name the day/],
  ['question', [change('Menu', 'Closed on Tuesdays')], /only a question, but src\/pages\/Home.tsx changed/],
  [
    'tab-title',
    [
      [
        {
          path: 'index.html',
          find: '</title>',
          replace: '</title><script>document.title = "Harbour Books"; null.x</script>',
        },
      ],
    ],
    /threw/,
  ],
])('a wrong solution fails %s', async ([name, edits, reason]) => {
  model.script(...repliesFor(edits));
  const result = await runTask(server.api, name === 'one-word' ? impatient : judge, tasksNamed([name])[0]);
  expect(result).toMatchObject({ passed: false, reason: expect.stringMatching(reason) });
});

test('a judged app reaches no other server', async () => {
  const { previewUrl } = await createStartingApp(server.api, tasks[0]);
  const other = await startModel();
  const addresses = ['127.0.0.1', 'localhost', 'app.localhost'].map((host) => other.url.replace('127.0.0.1', host));
  const post = (url) =>
    fetch(url, { method: 'POST', mode: 'no-cors', body: '{}' }).then(
      () => {},
      () => {},
    );
  await judge.withPage(previewUrl, (page) => Promise.all(addresses.map((url) => page.evaluate(post, url))));
  await other.close();
  expect(other.requests).toEqual([]);
});
