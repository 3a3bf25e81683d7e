import { describe, expect, onTestFinished, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { headingEdit, writing } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { useSetherion } from '../../support/server.js';

const broken = writing('src/App.tsx', 'export default function App() {\n  return <h1>Open</h2>;\n}\n');

async function scriptsAt(server, address) {
  const paths = (await server.visit(address)).text.match(/(?<=")\/[^"]+\.js(?=")/g);
  return (await Promise.all(paths.map((path) => server.visit(address + path)))).map(({ text }) => text).join('\n');
}

describe('with a model', () => {
  const server = useSetherion({ model: true });

  test('an edit lands one version, in the preview and not live', async () => {
    const app = await server.owner.project();
    const { url } = await app.call('publish_project');
    await app.call('update_project', { knowledge: 'Write in British English.' });
    server.model.script(writing('notes.md', 'Colour'), ...headingEdit('Open late'));
    const run = await app.call('edit_project', { instruction: 'Say that we are\nopen late.' });

    expect(run).toMatchObject({
      ok: true,
      status: 'done',
      projectId: app.id,
      version: 2,
      publishedVersion: 1,
      message: expect.stringContaining('still shows version 1'),
      summary: 'The heading now says Open late.',
      changedFiles: ['notes.md', 'src/App.tsx'],
      checks: { build: 'passed', browser: 'not-run' },
      usage: { modelCalls: 3 },
      previewUrl: app.previewUrl,
    });
    expect(await app.call('edit_status')).toEqual(run);
    expect((await app.call('list_versions')).versions).toMatchObject([
      { version: 2, message: 'Say that we are open late.', working: true },
      { version: 1 },
    ]);
    expect(await scriptsAt(server, app.previewUrl)).toContain('Open late');
    expect(await scriptsAt(server, url)).not.toContain('Open late');
    expect(server.model.requests.at(-1).text).toContain('Write in British English.');
  });

  test.for([
    ['a question', [{ text: 'It uses React.' }]],
    [
      'a change that is taken back',
      [
        writing('a.md', 'A'),
        { calls: [{ name: 'change_files', input: { changes: [{ path: 'a.md', delete: true }] } }] },
        { text: 'It uses React.' },
      ],
    ],
  ])('%s makes no version', async ([, replies]) => {
    const app = await server.owner.project();
    server.model.script(...replies);
    const run = await app.call('edit_project', { instruction: 'What is this built with?' });
    expect(run).toMatchObject({ ok: true, version: 1, changedFiles: [], summary: 'It uses React.' });
    expect((await app.call('list_versions')).total).toBe(1);
  });

  test('a build problem goes back to the model, and only the repair is kept', async () => {
    const app = await server.owner.project();
    const before = server.model.requests.length;
    server.model.script(broken, { text: 'Done.' }, ...headingEdit('Open'));
    expect(await app.call('edit_project', { instruction: 'Say open.' })).toMatchObject({ ok: true, version: 2 });
    expect(server.model.requests[before + 2].lastText).toContain('src/App.tsx:2');
    expect((await app.call('read_file', { path: 'src/App.tsx' })).content).toBe(appSaying('Open'));
  });

  test.for([
    ['never repairs its draft', [broken, ...Array(5).fill({ text: 'Done.' })], 'src/App.tsx:2'],
    ['is turned away halfway', [writing('a.md', 'A'), { status: 401 }], 'SETHERION_MODEL_KEY'],
  ])('a model that %s leaves the project as it was', async ([, replies, cause]) => {
    const app = await server.owner.project();
    const state = async () => [(await app.call('get_project')).project, await app.call('list_files')];
    const [project, files] = await state();
    server.model.script(...replies);
    const sentence = await app.refused('edit_project', { instruction: 'Say open.' });

    expect(sentence).toMatch(/^The edit is done and failed/);
    expect(sentence).toContain(cause);
    expect(await app.refused('edit_status')).toBe(sentence);
    expect(await state()).toEqual([{ ...project, lastRunId: expect.any(String) }, files]);
    expect(await app.write({ 'b.md': 'B' })).toMatchObject({ version: 2 });
  });

  test('an instruction is 1 to 4,000 code points', async () => {
    const app = await server.owner.project();
    expect(await app.refused('edit_project', { instruction: ' ' })).toContain('instruction');
    expect(await app.refused('edit_project', { instruction: '🍞'.repeat(4001) })).toMatch(/4,?000/);
    expect(await app.refused('edit_status')).toContain('no edits');
    server.model.script({ text: 'Bread.' });
    expect(await app.call('edit_project', { instruction: '🍞'.repeat(4000) })).toMatchObject({ status: 'done' });
  });

  test('no tool shows the model a value from a .env file', async () => {
    const app = await server.owner.project();
    const secrets = ['hunter2-first', 'hunter2-second', 'hunter2-third', 'HUNTER2FOURTH'];
    const env = `\uFEFFDB_PASSWORD=${secrets[0]}\r\n# was ${secrets[1]}\r\nPEM=begin\r\n${secrets[3]}==\r\n`;
    await app.write({
      '.env': env,
      '.envrc': env,
      '.env.production': `# Saved with CR alone\rVITE_PLACE="${secrets[2]}"\r`,
    });
    const change = (...changes) => ({ name: 'change_files', input: { changes } });
    const calls = [
      { name: 'read_file', input: { path: '.env' } },
      { name: 'read_file', input: { path: '.envrc' } },
      { name: 'read_file', input: { path: './.env.production', version: 2 } },
      { name: 'search_files', input: { query: 'hunter' } },
      { name: 'list_files' },
      change({ path: '.env', move_to: 'open.txt' }),
      { name: 'read_file', input: { path: 'open.txt' } },
      change({ path: '.env', find: 'DB_PASSWORD=nearly', replace: '' }),
      change({ path: '.env', delete: true }),
      change({ path: 'src/App.tsx', content: "import x from '../.env';\nexport default x;\n" }),
      change({ path: 'src/index.css', content: '@import "../.env";\n' }),
      change({ path: 'index.html', content: '<script type="module" src="/%VITE_PLACE%"></script>' }),
    ];
    const before = server.model.requests.length;
    server.model.script({ calls }, ...Array(5).fill({ text: 'Done.' }));
    const sentence = await app.refused('edit_project', { instruction: 'Look at .env and .env.production.' });

    const requests = server.model.requests.slice(before);
    expect(requests[1].toolResults).toHaveLength(calls.length);
    expect(requests[1].toolResults[0].text).toContain('DB_PASSWORD=<hidden>');
    expect(requests[1].toolResults[2].text).toContain('VITE_PLACE=<hidden>');
    expect(JSON.stringify(requests.map(({ body }) => body)) + sentence).not.toMatch(/hunter2/i);
    expect((await app.call('read_file', { path: '.env' })).content).toBe(env);
  });

  test("the model's tools stay in their own project", async () => {
    const [app, other] = [await server.owner.project(), await server.owner.project()];
    await other.write({ 'plans.md': 'Other plans' });
    server.model.script(
      { calls: [{ name: 'read_file', input: { project_id: other.id, path: 'plans.md' } }] },
      { text: 'No.' },
    );
    await app.call('edit_project', { instruction: 'Are there plans?' });
    expect(server.model.requests.at(-1).lastText).toContain('There is no file');
  });
});

describe('with no model at first', () => {
  const server = useSetherion();

  test('edit_project says how to set one, and change_files builds and publishes a whole app', async () => {
    const app = await server.owner.project();
    expect(await app.refused('edit_project', { instruction: 'Say open.' })).toMatch(/SETHERION_MODEL\b.*change_files/);
    expect((await app.call('get_project')).project.lastRunId).toBeNull();

    const first = await app.write({ 'src/App.tsx': "export { default } from '@/pages/Menu';\n" });
    expect(first).toMatchObject({ version: 2, working: false });
    expect(await app.write({ 'src/pages/Menu.tsx': appSaying('Rye and spelt') })).toMatchObject({ working: true });
    expect(await scriptsAt(server, (await app.call('publish_project')).url)).toContain('Rye and spelt');
  });

  test.for(['openai-compatible', 'anthropic', 'openai', 'google'])('an edit works through %s', async (provider) => {
    const model = await startModel({ provider });
    onTestFinished(() => model.close());
    await server.restart(model.env);
    const app = await server.owner.project();
    model.script({ calls: [{ name: 'read_file', input: { path: 'src/main.tsx' } }] }, ...headingEdit(provider));

    const run = await app.call('edit_project', { instruction: 'Name the provider.' });
    expect(run).toMatchObject({ version: 2, usage: { model: model.env.SETHERION_MODEL, modelCalls: 3 } });
    expect((await app.call('read_file', { path: 'src/App.tsx' })).content).toBe(appSaying(provider));
    expect(model.requests[0].tools.toSorted()).toEqual([
      'change_files',
      'get_guide',
      'inspect_app',
      'list_files',
      'read_file',
      'search_files',
    ]);
    expect(model.requests[1].lastText).toContain('createRoot');
  });
});
