import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { editWith, headingEdit, writing } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true, env: { SETHERION_BROWSER: '' } });
const done = { text: 'Done.' };
const page = (body) => `export default function Page() {\n  const items = [];\n  ${body}\n}\n`;
const crash = page('return <h1>{items[0].name}</h1>;');

const routed = `import { BrowserRouter, Navigate, Route, Routes } from 'react-router-dom';
import Home from '@/pages/Home';
import Menu from '@/pages/Menu';
export default function App() {
  return (
    <BrowserRouter>
      <Routes>
        <Route path="/" element={<Home />} />
        <Route path="/menu" element={<Menu />} />
        <Route path="/old" element={<Navigate to="/" />} />
        <Route path="/dish/:id" element={<Menu />} />
      </Routes>
    </BrowserRouter>
  );
}
`;

test('a crash on a second page goes back at its source line, and the result names what was seen', async () => {
  const app = await server.owner.project();
  const { run, requests } = await editWith(server, app, [
    writing('src/pages/Menu.tsx', crash),
    writing('src/App.tsx', routed),
    done,
    writing('src/pages/Menu.tsx', appSaying('Menu')),
    done,
  ]);
  expect(requests[3].lastText).toMatch(/src\/pages\/Menu\.tsx:3: .*name/);
  expect(run).toMatchObject({ ok: true, version: 2, checks: { browser: 'passed', routes: ['/', '/menu'] } });
  expect(run.checks.notChecked.map(({ path }) => path).sort()).toEqual(['/dish/:id', '/old']);
}, 90_000);

test('a page that renders nothing is repaired, and the version gets a thumbnail', async () => {
  const app = await server.owner.project();
  const blank = writing('src/App.tsx', page('return null;'));
  const { run, requests } = await editWith(server, app, [blank, done, ...headingEdit('Open')]);
  expect(requests[2].lastText).toMatch(/blank/i);
  expect(run).toMatchObject({ ok: true, version: 2, checks: { browser: 'passed', routes: ['/'] } });
  expect((await app.call('get_project')).project.thumbnailUrl).toMatch(/^http/);
}, 90_000);

test('a crash that is never repaired lands nothing, and shows the model no .env value', async () => {
  const app = await server.owner.project();
  await app.write({ '.env': 'VITE_PLACE="hunter2 lane"\r\n' });
  const leak = writing('src/App.tsx', page("throw new Error('At hunter' + (1 + 1) + ' lane');"));
  const inspect = { calls: [{ name: 'inspect_app' }] };
  const { run, requests } = await editWith(server, app, [leak, inspect, ...Array(4).fill(done)]);
  expect(requests[2].lastText).toContain('At <hidden>');
  expect(run).toMatchObject({ ok: false, error: expect.stringMatching(/src\/App\.tsx:3: .*At <hidden>/) });
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain('hunter2');
  expect((await app.call('list_versions')).total).toBe(2);
}, 90_000);

test('a link that is longer than an index entry in Postgres is checked like any other', async () => {
  const app = await server.owner.project();
  const link = `/dish/${createHash('shake256', { outputLength: 3000 }).digest('base64url')}`;
  const { run } = await editWith(server, app, [
    writing('src/pages/Menu.tsx', appSaying('Menu')),
    writing('src/pages/Home.tsx', page(`return <a href="${link}">Soup</a>;`)),
    writing('src/App.tsx', routed),
    done,
  ]);
  expect(run).toMatchObject({ ok: true, checks: { browser: 'passed', routes: expect.arrayContaining([link]) } });
}, 90_000);
