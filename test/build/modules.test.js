import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { openBuilder, visit } from './support.js';

const builder = openBuilder();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([builder.close(), browser.close()]));

const page =
  '<script>var logs = []; var log = (...v) => logs.push(v.join(" "))</script><script type="module" src="/main.js"></script>';

/** Runs the same modules in Chromium as they were written and as they were built. The browser is the reference. */
async function expectNativeBehaviour(modules) {
  const sources = { 'index.html': page, ...modules };
  const { served, problems } = await builder.build(sources);
  expect(problems).toEqual([]);
  const run = (files) =>
    visit(browser, files, '/', async (tab) => {
      await tab.waitForFunction(() => logs.includes('end'));
      return tab.evaluate(() => logs);
    });
  const [native, built] = await Promise.all([run(sources), run(served)]);
  expect(native.length).toBeGreaterThan(1);
  expect(built).toEqual(native);
}

const cases = {
  'live bindings, also through re-exports': {
    'main.js': `import { n, up } from './a.js'; import * as b from './b.js'; log(n); up(); log(n, b.m, b.n, { n }.n);
      try { n = 5 } catch (e) { log(e.name) } log('end')`,
    'a.js': 'export let n = 0; export function up() { n++ }',
    'b.js': `export { n as m }; import { n } from './a.js'; export { n } from './a.js'`,
  },
  'a cycle sees hoisted functions and dead zones': {
    'main.js': `import './a.js'; log('end')`,
    'a.js': `import './b.js'; export default function () { return 'default' } export async function* g() {}
      export function f() { return 'f' } export const c = [1]; export var v = 2; log('a')`,
    'b.js': `import d, { f, g, c, v } from './a.js'; log(d(), f(), typeof g, v); try { log(c) } catch (e) { log(e.name) }`,
  },
  'export * with shadowing, ambiguity and a cycle': {
    'main.js': `import * as all from './all.js'; import { z } from './b.js';
      log(Object.keys(all), all.x, all.same, all.ns.y, z, String(all[Symbol.toStringTag]), Object.getPrototypeOf(all)); log('end')`,
    'all.js': `export * from './a.js'; export * from './b.js'; export * as ns from './a.js'; export const x = 'own'`,
    'a.js': 'export const x = 1, y = 2, clash = 3, same = 4, z = 5; export default 9',
    'b.js': `export * from './all.js'; export const clash = 4; export { same } from './a.js'`,
  },
  'every form of default and named export': {
    'main.js': `import a from './a.js'; import B from './b.js'; import C, { p, q, rest, 'a b' as s, __proto__ as o } from './c.js';
      import d from './d.js'; import e from './e.js'; log(a.k, new B().k, C.k, p, q, rest.r, s, o, d(), e); log('end')`,
    'a.js': '#!/usr/bin/env node\nexport default ({ k: 1 })',
    'b.js': 'export default class { k = 2 }\n[1].map(log)',
    'c.js': `export default class C { static k = 3 } export const { p, x: [q], ...rest } = { p: 1, x: [2], r: 3 };
      const s = C.k; export { s as 'a b', s as __proto__ }`,
    'd.js': `import { p } from './c.js'; export default () => p`,
    'e.js': `import { p } from './c.js'; export default p`,
  },
  'shadowed names, this, tags and our own prefix': {
    'main.js': `import { self, tag, K, v } from './a.js'; const $m = 1, $m0 = 2;
      log(self(), self?.(), tag\`x\`, new K().k, typeof this, ((v) => v)(7), $m + $m0, { v: 1 }.v, class { static v = v }.v);
      const { w = v } = {}; { const v = 8; log(v, w) } log('end')`,
    'a.js': `export function self() { return typeof this } export { self as tag }; export class K { k = 1 } export const v = 3`,
  },
  'top-level await holds back importers but not siblings': {
    'main.js': `import './b.js'; import './c.js'; import './d.js'; log('end')`,
    'slow.js': `log('slow starts'); for await (const x of [1]) await new Promise((r) => setTimeout(r, 20)); export const v = 1`,
    'a.js': `import { v } from './slow.js'; log('a', v)`,
    'b.js': `import './a.js'; log('b')`,
    'c.js': `import './slow.js'; log('c')`,
    'd.js': `log('d')`,
  },
  'import() shares modules and remembers errors': {
    'main.js': `import * as eager from './eager.js'; const [a, b] = [await import('./a.js'), await import(\`./b.js\`)];
      log(a.s === b.s, eager === await import('./eager.js'));
      for (const load of [() => import('./bad.js'), () => import('./bad.js'), () => import('./late.js')])
        await load().catch((e) => log(e.message));
      log('end')`,
    'eager.js': 'export default 1',
    'a.js': `export { s } from './shared.js'`,
    'b.js': `export { s } from './shared.js'`,
    'shared.js': `log('shared'); export const s = {}`,
    'bad.js': `import './throws.js'; import './never.js'; log('bad')`,
    'throws.js': `log('throws'); throw new Error('early')`,
    'never.js': `log('never')`,
    'late.js': `import './rejects.js'; log('late')`,
    'rejects.js': `await 0; throw new Error('later')`,
  },
};

test.each(Object.entries(cases))('%s', (_, modules) => expectNativeBehaviour(modules));

test('random graphs with cycles and awaits run in the order of native modules', async () => {
  const module = fc.record({ imports: fc.uniqueArray(fc.nat(5), { maxLength: 3 }), awaits: fc.boolean() });
  const graphs = await fc.sample(fc.array(module, { minLength: 6, maxLength: 6 }), { seed: 7, numRuns: 60 });
  const modules = { 'main.js': `${graphs.map((_, g) => `await import('./${g}/0.js');`).join('')} log('end')` };
  for (const [g, graph] of graphs.entries())
    for (const [m, { imports, awaits }] of graph.entries())
      modules[`${g}/${m}.js`] = `${imports.map((i) => `import { f as f${i}, v as v${i} } from './${i}.js';`).join('')}
        log('${g}/${m}', ${imports.map((i) => `f${i}(), v${i}`)});
        ${awaits ? 'await new Promise((r) => setTimeout(r));' : ''}
        export var v = 'set'; export function f() { return ${m} } log('${g}/${m} done')`;
  await expectNativeBehaviour(modules);
});
