import { afterAll, expect, test } from 'vitest';
import { startRegistry } from '../support/registry.js';
import { app, openBuilder } from './support.js';

const registry = await startRegistry();
const { build, close } = openBuilder({ environment: registry.env });
afterAll(() => Promise.all([close(), registry.close()]));

const sheets = {
  'css/main.css': '@import "reset"; @import "parts/pin.css"; @utility wobble { rotate: 3deg }',
  'css/parts/pin.css': '.pin { background: url(../../pin.svg?v=1); mask: url(../../index.js) }',
  'css/escape.css': '@import "../../reset/index.css";',
  'css/plugin.css': '@plugin "maps";',
  'pin.svg': '<svg/>',
};
registry.publish('reset', '1.0.0', { 'index.css': '.reset { top: 0 }' });
registry.publish('maps', '1.0.0', sheets, { style: 'css/main.css' });
const importing = (specifier) =>
  app('import "./index.css"; document.body.className = "wobble";', {
    'package.json': JSON.stringify({ dependencies: { maps: '1', reset: '1' } }),
    'src/index.css': `@import "tailwindcss";\n@import "${specifier}";`,
  });

test("a package's stylesheet brings its imports, utilities and pictures, and none of its other files", async () => {
  const { problems, served } = await build(importing('maps'));
  expect(problems).toEqual([]);
  const paths = Object.keys(served);
  const css = String(served[paths.find((path) => path.endsWith('.css'))]);
  const picture = paths.find((path) => path.endsWith('.svg'));
  for (const part of ['.reset{top:0}', '.wobble{rotate:3deg}', `/${picture}?v=1`]) expect(css).toContain(part);
  expect(Object.values(served).join('')).not.toContain('maps@1.0.0');
});

test.each([
  ['maps/css/missing.css', /no stylesheet/],
  ['maps/css/escape.css', /no stylesheet/],
  ['maps/css/plugin.css', /would run on the server/],
])('%s is a problem at the import in the project', async (specifier, message) => {
  const { problems } = await build(importing(specifier));
  expect(problems).toEqual([{ path: 'src/index.css', line: 2, message: expect.stringMatching(message) }]);
});
