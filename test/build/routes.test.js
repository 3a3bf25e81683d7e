import { afterAll, expect, test } from 'vitest';
import { app, inputOf, openBuilder, starterFiles } from './support.js';

const { builder, close } = openBuilder();
afterAll(close);

const routes = (files, ...changed) => builder.routes(inputOf(files), changed);
const page = (body = 'null', head = '') => `${head}\nexport default () => ${body}`;
const pages = (...names) => Object.fromEntries(names.map((name) => [`src/${name}.tsx`, page()]));
const imports = (...names) => names.map((name) => `import ${name} from './${name}';`).join('\n');

const shop = app(
  `import { lazy } from 'react';
  import { BrowserRouter, Route, Routes } from 'react-router-dom';
  ${imports('Home', 'Nav', 'Layout', 'List', 'Item', 'New', 'Order', 'Admin', 'Missing')}
  const About = lazy(() => import('./About'));
  export const App = () => <BrowserRouter><Nav /><Routes>
    <Route path="/" element={<Home />} />
    <Route path="about" element={<About />} />
    <Route path="/shop" element={<Layout />}>
      <Route index element={<List />} />
      <Route path="new" Component={New} />
      <Route path=":id" element={<Item />} />
    </Route>
    <Route path="/orders/:id" element={<Order />} />
    <Route path="/admin/*" element={<Admin />} />
    <Route path="*" element={<Missing />} />
  </Routes></BrowserRouter>`,
  {
    ...pages('Home', 'Layout', 'List', 'New', 'Order', 'Missing', 'Price', 'Users'),
    'src/Nav.tsx': page('<><a href="/shop/new" /><a href="/shop/tea" /></>'),
    'src/About.tsx': page('<Price />', imports('Price')),
    'src/Item.tsx': page('<Price />', imports('Price')),
    'src/Admin.tsx': page(
      '<Routes><Route path="/users" element={<Users />} /></Routes>',
      `import { Route, Routes } from 'react-router'; ${imports('Users')}`,
    ),
  },
);
const everything = ['/about', '/shop', '/shop/new', '/shop/tea', '/admin/users'];

test.each([
  [['Home'], [], []],
  [['About'], ['/about'], []],
  [['Price'], ['/about', '/shop/tea'], []],
  [['Price', 'Item'], ['/shop/tea', '/about'], []],
  [['Layout'], ['/shop', '/shop/new', '/shop/tea'], []],
  [['Users'], ['/admin/users'], []],
  [['Order'], [], ['/orders/:id']],
  [['Missing'], ['/no-such-page'], []],
  [['Unused'], [], []],
  [['Nav'], everything, ['/orders/:id']],
  [['main'], everything, ['/orders/:id']],
])('a change to %j touches %j', async (names, paths, skipped) => {
  expect(await routes(shop, ...names.map((name) => `src/${name}.tsx`))).toEqual({ paths: ['/', ...paths], skipped });
});

test('route objects are read across files, under a hash router', async () => {
  const files = app(
    `import { createHashRouter } from 'react-router'; import { team } from './team'; ${imports('Home')}
    const menu = [{ path: '/menu', label: 'Menu', children: [] }];
    const router = createHashRouter([
      { path: '/', element: <Home menu={menu} /> },
      { path: 'team', children: team },
      { path: 'docs/:page?', lazy: () => import('./Docs') },
    ]);`,
    {
      ...pages('Home', 'Docs', 'Jobs'),
      'src/team.tsx': `${imports('Jobs')} export const team = [{ path: 'jobs', Component: Jobs }]`,
    },
  );
  expect((await routes(files, 'src/Jobs.tsx')).paths).toEqual(['/', '/#/team/jobs']);
  expect((await routes(files, 'index.html')).paths).toEqual(['/', '/#/docs', '/#/team/jobs']);
});

test('of many pages behind an index file, the changed one comes first and eight are given', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `P${index}`);
  const files = app(
    `import { Route } from 'react-router'; import { ${names} } from './all';
    export default <>${names.map((name) => `<Route path="/${name}" element={<${name} />} />`).join('')}</>`,
    {
      ...pages(...names),
      'src/all.ts': names.map((name) => `export { default as ${name} } from './${name}';`).join(''),
    },
  );
  expect((await routes(files, 'src/P17.tsx')).paths).toEqual(['/', '/P17']);
  const every = await routes(files, ...names.map((name) => `src/${name}.tsx`));
  expect(every.paths).toHaveLength(21);
  expect((await routes(files, 'src/main.tsx')).beyondLimit).toHaveLength(13);
  expect((await routes(files, 'src/main.tsx', 'src/P17.tsx')).paths).toEqual(
    ['', 'P17', ...names.slice(0, 6)].map((name) => `/${name}`),
  );
});

test('the starter, a broken app and an empty project have their first page', async () => {
  for (const files of [starterFiles(), app('let = = 1'), {}])
    expect(await routes(files, 'src/App.tsx', 'src/main.tsx')).toEqual({ paths: ['/'], skipped: [] });
});
