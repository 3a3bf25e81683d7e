import { expect, onTestFinished, test } from 'vitest';
import { headingEdit, pausedEdit } from '../../support/edits.js';
import { send } from '../../support/http.js';
import { startModel } from '../../support/model/server.js';
import { commandLine } from '../../support/process.js';

test('the first start prints the address, a key and a line to paste, and later starts no key', async () => {
  const setherion = await commandLine();
  const first = await setherion.serve();
  const { url, key, output } = first;
  expect(output.stdout).toContain(
    `claude mcp add --transport http setherion ${url}/api/mcp --header "Authorization: Bearer ${key}"`,
  );
  expect((await send(`${url}/healthz`)).status).toBe(200);
  const sampleUrl = output.stdout.match(/Sample app +(\S+)/)[1];
  expect((await send(sampleUrl)).text).toContain('<title>Welcome to Setherion</title>');
  expect(await first.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });

  const second = await setherion.serve({ SETHERION_PORT: first.port });
  expect((await second.as(key).call('list_projects')).projects).toMatchObject([{ url: sampleUrl }]);
  const { stdout } = await second.stop('SIGTERM');
  expect(stdout).not.toContain('sth_');
  expect(stdout).toContain('setherion key create');
  expect(stdout).toContain('this machine only');
});

test('key create and doctor work beside a running server', async () => {
  const setherion = await commandLine();
  const server = await setherion.serve();
  async function newAccount(...args) {
    const result = await setherion.run(['key', 'create', ...args]);
    expect(result).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/^sth_\w+\n$/) });
    return server.as(result.stdout.trim());
  }
  const names = async (account) => (await account.call('list_projects')).projects.map(({ name }) => name);

  expect(await names(await newAccount())).toEqual(['Welcome to Setherion']);
  await (await newAccount('--email', 'ada@example.com')).project('Engine');
  expect(await names(await newAccount('--email', 'Ada@Example.com'))).toEqual(['Engine']);

  const { code, stdout } = await setherion.run(['doctor'], { SETHERION_PORT: server.port });
  expect(stdout).toContain(process.env.TEST_ENGINE === 'postgres' ? 'Postgres' : 'SQLite');
  expect(stdout).toContain(`Setherion is running on port ${server.port}`);
  expect(stdout).toMatch(/^ok +Builds/m);
  expect(stdout).toMatch(/^note +Model +No model is set/m);
  expect(code).toBe(0);
});

test('an edit outlives SIGTERM, which gives its caller the runId, and then kill -9', async () => {
  const model = await startModel();
  onTestFinished(() => model.close());
  const setherion = await commandLine({ env: model.env });
  const first = await setherion.serve();
  const restart = () => setherion.serve({ SETHERION_PORT: first.port });
  const app = await first.as(first.key).project();

  let pause = pausedEdit(model, 'First try');
  const waiting = app.call('edit_project', { instruction: 'Say hello.' });
  await pause.reached;
  expect(await first.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  const { runId, status } = await waiting;
  expect(status).toBe('running');

  pause = pausedEdit(model, 'Second try');
  const second = await restart();
  await pause.reached;
  await second.stop('SIGKILL');

  model.script(...headingEdit('Third try'));
  await restart();
  expect(await app.call('edit_status', { run_id: runId, wait: 50 })).toMatchObject({ status: 'done', version: 2 });
  expect((await app.call('read_file', { path: 'src/App.tsx' })).content).toContain('Third try');
});
