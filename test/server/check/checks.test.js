import { expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { editWith } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true, env: { SETHERION_BROWSER: '' } });

async function projectWith(app, more) {
  const project = await server.owner.project();
  expect(await project.write({ 'src/App.tsx': app, ...more })).toMatchObject({ working: true });
  return project;
}

const routed = `import { createBrowserRouter, Navigate, RouterProvider } from 'react-router-dom';
function Menu() {
  throw new Error('Out of rye');
}
const router = createBrowserRouter([
  { path: '/', element: <h1>Bakery</h1> },
  { path: '/admin', element: <Navigate to="/" /> },
  { path: '/menu', element: <Menu /> },
]);
export default () => <RouterProvider router={router} />;
`;

const form = `import { useState } from 'react';
export default function App() {
  const [name, setName] = useState('');
  const [sent, setSent] = useState(false);
  return <main>
    <label>Your name <input value={name} onChange={(event) => setName(event.target.value)} /></label>
    <button onClick={() => setSent(true)}>Send</button>
    {sent && <p>Thanks, {name}, at {innerWidth}</p>}
  </main>;
}`;

test('inspect_app takes steps, says what is there when one finds nothing, and shows a picture', async () => {
  const { id } = await projectWith(form);
  const steps = [{ fill: 'your name', value: 'Zoë' }, { click: 'Send' }, { click: 'Pay' }];
  const { content, structuredContent } = await server.owner.tool('inspect_app', {
    project_id: id,
    device: 'phone',
    steps,
  });
  expect(structuredContent).toMatchObject({ problems: [], consoleErrors: [], finalPath: '/' });
  expect(structuredContent.outline).toContain('Thanks, Zoë, at 390');
  expect(structuredContent.stepError).toMatch(/^Step 3 .*button "Send"/);
  expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
  const linked = await fetch(structuredContent.screenshotUrl);
  expect(Buffer.from(await linked.arrayBuffer()).toString('base64')).toBe(content[1].data);
});

test('a crash behind the router’s error screen has its source line, and only force publishes it', async () => {
  const project = await projectWith(routed);
  expect((await project.call('inspect_app', { path: 'menu' })).problems).toEqual([
    { path: 'src/App.tsx', line: 3, message: 'On /menu: Out of rye' },
  ]);
  expect(await project.refused('publish_project')).toMatch(/src\/App.tsx:3: .*Out of rye.*force/);
  expect((await project.call('get_project')).project.publishedVersion).toBeNull();
  expect((await project.call('publish_project', { force: true })).checks.browser).toBe('not-run');
  await project.write({ 'src/App.tsx': 'export default <' });
  expect(await project.refused('publish_project', { force: true })).toContain('does not build');
});

test('a first render that crashes is a problem, despite an error boundary and a failed request', async () => {
  const project = await projectWith(`import { Component } from 'react';
    fetch('http://elsewhere.localhost/').catch(() => {});
    const Menu = () => <h1>{[][0].name}</h1>;
    class Boundary extends Component {
      state = { failed: false };
      static getDerivedStateFromError = () => ({ failed: true });
      render() { return this.state.failed ? <p>Sorry</p> : this.props.children; }
    }
    export default () => <Boundary><Menu /></Boundary>;`);
  expect((await project.call('inspect_app')).problems).toEqual([
    { path: 'src/App.tsx', line: 3, message: expect.stringContaining("reading 'name'") },
  ]);
});

test('a page that says a great deal still fits a result', async () => {
  const project = await projectWith(`const noise = '"\\\\'.repeat(20000);
    for (let i = 0; i < 60; i++) { console.error(i + noise); reportError(new Error(i + noise)); }
    export default () => <p>{noise}</p>;`);
  expect(JSON.stringify(await project.call('inspect_app')).length).toBeLessThan(40_000);
});

test('the editing model inspects its draft, and gets no .env value and no link', async () => {
  const project = await projectWith(appSaying('Old'), { '.env': '\ufeffVITE_KEY="rye+42/é"\r\n' });
  const content = 'const key = "rye+42/é";\nconsole.error(key);\nexport default () => <p>Key {key}</p>;';
  const change = { name: 'change_files', input: { changes: [{ path: 'src/App.tsx', content }] } };
  const { requests } = await editWith(server, project, [
    { calls: [change] },
    { calls: [{ name: 'inspect_app' }] },
    { text: 'Done.' },
  ]);
  expect(JSON.parse(requests[2].toolResults.at(-1).text)).toEqual({
    ok: true,
    problems: [],
    consoleErrors: ['<hidden>'],
    finalPath: '/',
    outline: expect.stringContaining('Key <hidden>'),
  });
});

test('a pass gives a thumbnail, and is remembered when there is no browser', async () => {
  const project = await projectWith(routed.replace("throw new Error('Out of rye')", 'return <p>Rye</p>'));
  const { checks } = await project.call('publish_project');
  expect(checks).toEqual({
    browser: 'passed',
    routes: ['/', '/menu'],
    notChecked: [{ path: '/admin', reason: 'It redirected to /.' }],
  });
  const { thumbnailUrl } = (await project.call('get_project')).project;
  expect((await server.owner.call('list_projects')).projects[0].thumbnailUrl).toBe(thumbnailUrl);
  const { headers } = await server.visit(thumbnailUrl);
  expect([headers['content-type'], headers['content-disposition']]).toEqual([
    'image/jpeg',
    expect.stringMatching(/^inline/),
  ]);

  await server.restart({ SETHERION_BROWSER: 'off' });
  await project.write({ 'src/App.tsx': appSaying('New') });
  expect((await project.call('publish_project')).checks).toMatchObject({
    browser: 'not-run',
    reason: expect.stringContaining('was not run'),
  });
  expect((await project.call('publish_project', { version: 2 })).checks).toMatchObject({
    browser: 'passed',
    routes: checks.routes,
  });
  expect(await project.refused('inspect_app')).toMatch(/Chromium, Chrome or Edge/);
});
