import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { app, html, openBuilder, visit } from './support.js';

const { build, close } = openBuilder();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([browser.close(), close()]));

const tailwind = { 'src/index.css': '@import "tailwindcss";\n@theme { --color-brand: #f00; }' };
const picture = '<svg xmlns="http://www.w3.org/2000/svg"/>';
const servedOf = (served, ending) => Object.entries(served).filter(([path]) => path.endsWith(ending));

test('a theme variable that only a second stylesheet names is kept', async () => {
  const main = 'import "./index.css"; import "./App.css"; document.body.id = "hero";';
  const { served } = await build(app(main, { ...tailwind, 'src/App.css': '#hero { color: var(--color-brand) }' }));
  const colour = await visit(browser, served, '/', (page) =>
    page.evaluate(() => getComputedStyle(document.body).color),
  );
  expect(colour).toBe('rgb(255, 0, 0)');
});

test('classes in data that the app fetches get their CSS', async () => {
  const { served } = await build(
    app('import "./index.css";', { ...tailwind, 'public/menu.json': '{"c":"bg-fuchsia-700"}' }),
  );
  expect(String(servedOf(served, '.css')[0][1])).toContain('.bg-fuchsia-700');
});

test.each(["'/src/hero.svg'", './hero.svg'])('an image in the class bg-[url(%s)] is served', async (url) => {
  const main = `import "./index.css"; document.body.className = "bg-[url(${url})]";`;
  const { served } = await build(app(main, { ...tailwind, 'src/hero.svg': picture }));
  expect(String(servedOf(served, '.css')[0][1])).toContain(`url(/${servedOf(served, '.svg')[0][0]})`);
});

test('style attributes, share images and the manifest lead to files that are served', async () => {
  const head = '<meta property="og:image" content="/src/hero.svg"><link rel="manifest" href="/site.webmanifest">';
  const page = html.replace('</head><body>', `${head}</head><body style="background:url('/src/hero.svg')">`);
  const { served } = await build(app('', { 'index.html': page, 'src/hero.svg': picture, 'site.webmanifest': '{}' }));
  const [[image]] = servedOf(served, '.svg');
  expect(String(served['index.html']).split(`/${image}`)).toHaveLength(3);
  expect(String(served['index.html'])).toContain(`href="/${servedOf(served, '.webmanifest')[0][0]}"`);
});

test('process.env and decorators run', async () => {
  const main = `const named = (kind) => { kind.label = process.env.REACT_APP_NAME || "plain"; };
    import { doubled } from './doubled';
    @named class Box { @doubled accessor size = 1 }
    document.title = Box.label + new Box().size;`;
  const doubled = 'export const doubled = () => ({ init: (value) => value * 2 });';
  const { served } = await build(app(main, { 'src/doubled.ts': doubled }));
  expect(await visit(browser, served, '/', (page) => page.title())).toBe('plain2');
});

test('loading icons by a name in a string is a problem that says what to do', async () => {
  const { problems } = await build(
    app('import { DynamicIcon } from "lucide-react/dynamic"; console.log(DynamicIcon);'),
  );
  expect(problems).toMatchObject([{ line: 1, message: expect.stringContaining('Import each icon by name') }]);
});
