import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { parseSpec } from '../../src/build/packages/specs.ts';
import { launchBrowser } from '../support/browser.js';
import { startRegistry } from '../support/registry.js';
import { app, openBuilder, starterFiles, visit } from './support.js';

vi.setConfig({ testTimeout: 120_000 });
const registry = await startRegistry();
const shared = openBuilder({ environment: registry.env });
const { publish } = registry;
afterAll(() => shared.close().then(registry.close));

function open(options) {
  const builder = openBuilder({ environment: registry.env, ...options });
  onTestFinished(() => builder.close());
  return builder;
}

function intercept(before) {
  registry.before = before;
  onTestFinished(() => void delete registry.before);
}

/** An app that imports each name on a line of its own. */
const using = (dependencies, names = Object.keys(dependencies), others = {}) =>
  app(names.map((name, at) => `import p${at} from '${name}'; console.log(p${at});`).join('\n'), {
    'package.json': JSON.stringify({ dependencies }),
    ...others,
  });

const versionsIn = ({ problems, served }) => {
  expect(problems).toEqual([]);
  return [
    ...Object.values(served)
      .join()
      .matchAll(/"([a-z-]+@\d\.\d\.\d)"/g),
  ]
    .map(([, found]) => found)
    .sort();
};
const messages = ({ problems }) => problems.map(({ line, message }) => `${line}: ${message}`);
const passingOn = (name) => ({ 'index.js': `export { default } from '${name}'` });

test('the starter needs no registry, and one more package shares its React and brings its styles and files', async () => {
  const starter = starterFiles();
  const first = await shared.build(starter);
  expect([first.problems, registry.requests]).toEqual([[], []]);

  const marker = join(shared.cacheDir, 'ran');
  const script = `node -e "fs.writeFileSync('${marker}', '')"`;
  const widget = `import { useState } from 'react'; import './a.css'; import dot from './dot.svg'; import side from './node.js';
    export const useWidget = () => useState([side, process.env.NOPE, typeof global, dot, new URL('./data.bin', import.meta.url).pathname])[0]`;
  const files = {
    'index.js': widget,
    'a.css': 'p{color:rgb(1,2,3)}',
    'dot.svg': '<svg/>',
    'data.bin': 'data',
    'node.js': 'import "fs"',
    'web.js': 'export default "web"',
  };
  const scripts = { preinstall: script, install: script, postinstall: script, prepare: script };
  publish('widget', '1.0.0', files, {
    scripts,
    peerDependencies: { react: '^16' },
    browser: { './node.js': './web.js' },
  });
  publish('umd', '1.0.0', {
    'index.js':
      'try { require("fs"); require("absent") } catch {}\n(function (f) { module.exports = f() })(() => ({ one: 1 }))',
  });
  publish('babel', '1.0.0', { 'index.js': 'exports.__esModule = true; exports.default = 2; exports.three = 3' });
  const manifest = JSON.parse(starter['package.json']);
  Object.assign(manifest.dependencies, { widget: '^1', umd: 'latest', renamed: 'npm:babel@1', unreached: '1' });
  const main = `import { createRoot } from 'react-dom/client'; import { useWidget } from 'widget';
    import umd, { one } from 'umd'; import two, { three } from 'renamed';
    const App = () => <p>{JSON.stringify([umd.one, one, two, three, ...useWidget()])}</p>;
    createRoot(document.getElementById('root')).render(<App />)`;
  const { served, problems } = await shared.build(app(main, { 'package.json': JSON.stringify(manifest) }), first.pins);
  expect(problems).toEqual([]);
  expect(existsSync(marker)).toBe(false);
  expect(new Set(registry.requests.map(({ path }) => path.split('/')[0]))).toEqual(new Set(['widget', 'umd', 'babel']));

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  await visit(browser, served, '/', async (page) => {
    const shown = JSON.parse(await page.textContent('p'));
    expect(shown.slice(0, 7)).toEqual([1, 1, 2, 3, 'web', null, 'object']);
    expect(shown.slice(7).map((url) => String(served[url.slice(1)]))).toEqual(['<svg/>', 'data']);
    expect(await page.$eval('p', (p) => getComputedStyle(p).color)).toBe('rgb(1, 2, 3)');
  });
});

test('pins outlast new releases, a broken version, another package and a lost cache', async () => {
  publish('leaf', '1.0.0');
  publish('trunk', '1.0.0', passingOn('leaf'), { dependencies: { leaf: '^1' } });
  const first = await shared.build(using({ trunk: '^1' }));
  expect(JSON.parse(first.pins).packages['node_modules/leaf'].integrity).toMatch(/^sha512-/);
  publish('leaf', '1.5.0');
  publish('trunk', '1.1.0');
  publish('branch', '1.0.0', passingOn('leaf'), { dependencies: { leaf: '^1.5' } });
  const broken = await shared.build(using({ trunk: '^9' }), first.pins);
  expect(messages(broken)).toEqual([expect.stringMatching(/^1: .*no version of "trunk" that matches "\^9"/)]);
  expect(broken.pins).toBe(first.pins);
  rmSync(shared.cacheDir, { recursive: true });
  const grown = await shared.build(using({ branch: '1', trunk: '^1' }), broken.pins);
  expect(versionsIn(grown)).toEqual(['leaf@1.0.0', 'leaf@1.5.0']);
});

test('a lock file gives versions where it agrees, and never addresses; a transitive package can be imported', async () => {
  for (const version of ['1.0.0', '1.1.0', '2.0.0']) {
    for (const name of ['locked', 'stale', 'deep']) publish(name, version);
    publish('outer', version, passingOn('deep'), { dependencies: { deep: '^1' } });
  }
  const entry = { version: '1.0.0', resolved: `${registry.url}elsewhere.tgz`, integrity: 'sha512-wrong' };
  const packages = Object.fromEntries(
    ['locked', 'stale', 'deep', 'outer'].map((name) => [`node_modules/${name}`, entry]),
  );
  const lock = `\uFEFF${JSON.stringify({ packages }, null, 2).replaceAll('\n', '\r\n')}`;
  const others = { 'package-lock.json': lock, '.npmrc': `registry=${registry.url}elsewhere/` };
  const built = await shared.build(using({ locked: '^1', stale: '^2', outer: '^1' }, undefined, others));
  expect(versionsIn(built)).toEqual(['deep@1.0.0', 'locked@1.0.0', 'stale@2.0.0']);
  expect(registry.requests.filter(({ path }) => path.includes('elsewhere'))).toEqual([]);
  const unlocked = await shared.build(using({ outer: '^1' }, ['deep'], { 'package-lock.json': '<<<<<<< HEAD' }));
  expect(versionsIn(unlocked)).toEqual(['deep@1.1.0']);
});

test('each package that cannot be had is a problem at its line', async () => {
  publish('fine', '1.0.0');
  publish('by-url', '1.0.0', {}, { dependencies: { inner: `${registry.url}forbidden.tgz` } });
  publish('by-file', '1.0.0', {}, { dependencies: { inner: 'file:..' } });
  const listed = { fine: '1', unknown: '1', 'by-url': '1', 'by-file': '1', direct: 'workspace:*' };
  expect(messages(await shared.build(using(listed, [...Object.keys(listed), 'unlisted'])))).toEqual([
    expect.stringMatching(/^2: The npm registry has no package "unknown"/),
    expect.stringMatching(/^3: .*by-url needs "inner" from git, a file or a URL/),
    expect.stringMatching(/^4: .*by-file needs "inner" from git, a file or a URL/),
    expect.stringMatching(/^5: .*only from the npm registry/),
    expect.stringMatching(/^6: .*"unlisted" is not in package.json. Add it/),
  ]);
  expect(registry.requests.filter(({ path }) => path.includes('forbidden'))).toEqual([]);
  publish('server', '1.0.0', { 'index.js': 'const net = require("node:net");\nmodule.exports = net.createServer' });
  expect(messages(await shared.build(using({ fine: '1', server: '1' })))).toEqual([
    expect.stringMatching(/^2: .*needs Node.js, for "net"/),
  ]);
  intercept(() => 503);
  expect(messages(await shared.build(using({ clsx: '^2', fine: '1' })))).toEqual([
    expect.stringMatching(/^2: .*registry is down/),
  ]);
});

test('no package gets a file from outside the installed tree', async () => {
  const { build, cacheDir } = open();
  const secret = join(cacheDir, 'secret.js');
  writeFileSync(secret, 'export default "a secret"');
  const up = '../../../../secret.js';
  const ways = {
    relative: [passingOn(up)],
    absolute: [passingOn(secret)],
    main: [{}, { main: up }],
    browser: [passingOn('./a.js'), { browser: { './a.js': up } }],
    link: [{ ...passingOn('./a.js'), 'a.js': { link: secret } }],
    tsconfig: [{ ...passingOn('x'), 'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { x: [secret] } } }) }],
    pattern: [{ 'index.js': 'export default (name) => require("../../../../sec" + name + ".js")' }],
  };
  for (const [name, way] of Object.entries(ways)) publish(name, '1.0.0', ...way);
  const listed = Object.fromEntries(Object.keys(ways).map((name) => [name, '1']));
  const { pins } = await build(using(listed));
  const built = [];
  for (const name of Object.keys(ways)) {
    const { served, problems } = await build(using(listed, [name]), pins);
    expect(Object.values(served).join() + JSON.stringify(problems)).not.toMatch(/secret/);
    if (problems.length === 0) built.push(name);
  }
  expect(built).toEqual(['main']);
});

test('credentials are sent only when allowed, and the cache keeps to its size', async () => {
  const environment = { ...registry.env, [`npm_config_${registry.url.slice('http:'.length)}:_authToken`]: 'made-up' };
  const tokens = (name) =>
    new Set(registry.requests.filter(({ path }) => path.startsWith(name)).map((r) => r.authorization));
  for (const name of ['big-a', 'big-b', 'big-c']) publish(name, '1.0.0', { 'weight.txt': 'x'.repeat(700_000) });
  await open({ environment, npmCredentials: true }).build(using({ 'big-c': '1' }));
  const { build, cacheDir } = open({ environment, cacheMegabytes: 1 });
  for (const name of ['big-a', 'big-b'])
    expect(versionsIn(await build(using({ [name]: '1' })))).toEqual([`${name}@1.0.0`]);
  expect([tokens('big-a'), tokens('big-c')]).toEqual([new Set([undefined]), new Set(['Bearer made-up'])]);
  await build(app(''));
  expect(readdirSync(join(cacheDir, 'packages'))).toHaveLength(1);
});

test('an install that hangs holds up no other build, and ends at its limit', async () => {
  const { build } = open({ installLimitMs: 8000 });
  const asked = Promise.withResolvers();
  intercept(() => new Promise(asked.resolve));
  const slow = build(using({ slow: '1' }));
  await asked.promise;
  expect((await Promise.race([slow, build(app('console.log(1)'))])).problems).toEqual([]);
  expect(messages(await slow)).toEqual([expect.stringMatching(/limit of 8 seconds/)]);
});

test('no specifier with a scheme or a path passes for a range', () => {
  const start = fc.constantFrom(
    'git+ssh:',
    'github:',
    'user/',
    'file:',
    'link:',
    'workspace:',
    'https://',
    '.',
    '~/',
    '/',
  );
  const check = (alias, head, tail) => parseSpec('a', alias + head + tail) === undefined;
  fc.assert(fc.property(fc.constantFrom('', ' ', 'npm:b@'), start, fc.string(), check), { seed: 5 });
});

test("a package finds what package.json lists without declaring it, and never another project's", async () => {
  for (const name of ['helper', 'events']) publish(name, '1.0.0');
  publish('impostor', '1.0.0', { 'a.css': 'p{color:red}' });
  publish('careless', '1.0.0', {
    'index.js': 'import helper from "helper"; export default [helper, require("events")]',
  });
  const withStyles = app('import p from "careless"; import "./a.css"; console.log(p)', {
    'package.json': JSON.stringify({ dependencies: { careless: '1', helper: 'npm:impostor@1' } }),
    'src/a.css': '@import "helper/a.css";',
  });
  expect(versionsIn(await shared.build(withStyles))).toEqual(['impostor@1.0.0']);
  const unlisted = await shared.build(using({ careless: '1' }));
  expect(messages(unlisted)).toEqual([expect.stringMatching(/imports "helper", which neither it nor package.json/)]);
  const listed = await shared.build(using({ careless: '1', helper: '1', events: '1' }, ['careless']), unlisted.pins);
  expect(versionsIn(listed)).toEqual(['events@1.0.0', 'helper@1.0.0']);
  const missing = await shared.build(using({ careless: '1', helper: '1', events: '9' }, ['careless']), listed.pins);
  expect(missing.problems).toMatchObject([{ path: 'package.json', message: expect.stringContaining('"events"') }]);
});

test('a required package is installed whatever system it names, and an optional one for a system is not', async () => {
  publish('not-windows', '1.0.0', {}, { os: ['!win32'] });
  publish('native-part', '1.0.0', {}, { cpu: ['x64', 'arm64'] });
  const needs = { dependencies: { 'not-windows': '1' }, optionalDependencies: { 'native-part': '1' } };
  publish('portable', '1.0.0', passingOn('not-windows'), needs);
  expect(versionsIn(await shared.build(using({ portable: '1' })))).toEqual(['not-windows@1.0.0']);
  expect(registry.requests.map(({ path }) => path)).not.toContain('native-part/-/1.0.0.tgz');
});

test('packages that are too large together are refused before they are downloaded', async () => {
  const dist = { unpackedSize: 1100 * 2 ** 20 };
  publish('bulk-part', '1.0.0', {}, { dist });
  publish('bulk', '1.0.0', {}, { dist, dependencies: { 'bulk-part': '1' } });
  expect(messages(await shared.build(using({ bulk: '1' })))).toEqual([expect.stringContaining('over 2048 MB')]);
  expect(registry.requests.filter(({ path }) => /^bulk.*tgz$/.test(path))).toEqual([]);
});

test('an override moves a dependency of a package, also once it is pinned, until it is taken out', async () => {
  for (const version of ['1.0.0', '2.0.0']) publish('inner', version);
  publish('outer', '1.0.0', passingOn('inner'), { dependencies: { inner: '1' } });
  let pins;
  for (const [overrides, version] of [
    [undefined, '1.0.0'],
    [{ inner: '2' }, '2.0.0'],
    [undefined, '1.0.0'],
    [{ inner: '$inner' }, '2.0.0'],
  ]) {
    const manifest = JSON.stringify({ dependencies: { outer: '1', inner: '2' }, overrides });
    const built = await shared.build(using({}, ['outer'], { 'package.json': manifest }), pins);
    expect(versionsIn(built)).toEqual([`inner@${version}`]);
    pins = built.pins;
  }
});
