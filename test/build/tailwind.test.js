import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transform } from 'esbuild';
import * as fc from 'fast-check';
import postcss from 'postcss';
import { afterAll, expect, test } from 'vitest';
import { app, openBuilder } from './support.js';

const require = createRequire(import.meta.url);
const { build, close } = openBuilder();
// The plugin that the CSS is compared with would print its advice.
require('tailwindcss3/lib/util/log').default.warn = () => {};
const outside = mkdtempSync(join(tmpdir(), 'setherion-outside-'));
afterAll(async () => {
  await close();
  rmSync(outside, { recursive: true });
});

const directives = '@tailwind base;\n@tailwind components;\n@tailwind utilities;\n';
const content = 'content: ["./index.html", "./src/**/*.{ts,tsx}"]';
const withClasses = (classes, others) => app(`import "./index.css"; document.body.className = "${classes}";`, others);
const three = (classes, config = `export default { ${content} }`, css = '', others = {}) =>
  withClasses(classes, { 'tailwind.config.ts': config, 'src/index.css': directives + css, ...others });
const four = (classes, css, others) =>
  withClasses(classes, { 'src/index.css': `@import "tailwindcss";\n${css}`, ...others });

async function cssOf(files) {
  const { problems, served } = await build(files);
  expect(problems).toEqual([]);
  const sheets = Object.keys(served).filter((path) => path.endsWith('.css'));
  return sheets.map((path) => served[path]).join('');
}

const pool =
  `p-2 px-4 -m-1 !flex card md:card hover:bg-red-500 bg-red-500/50 w-[3px] w-[10px] md:p-1 max-md:p-1 min-[500px]:p-1
  min-[90px]:p-2 max-[700px]:p-3 min-[30rem]:p-4 [&>a]:p-1 [&_b]:p-1 [color:red] [margin:0] data-[a=b]:p-1 data-[c]:p-1
  group-hover/x:p-1 animate-spin shadow ring-2 blur container before:block w-[theme(nope)] text-brand`.split(/\s+/);
const histories = fc.array(fc.subarray(pool), { minLength: 3, maxLength: 3 });

test('Tailwind 3 gives the CSS of its own plugin, whatever was built before', { timeout: 60_000 }, async () => {
  const theme = { extend: { colors: { brand: '#123456' } } };
  const css = '@layer components { .card { @apply p-2 hover:underline; } }\na { @apply px-4 md:shadow; }';
  const config = `export default { content: ["./src/main.tsx"], theme: ${JSON.stringify(theme)} }`;
  const target = ['chrome87', 'edge88', 'firefox78', 'safari14', 'ios14'];
  let fresh = 0;
  const property = fc.asyncProperty(histories, async (history) => {
    for (const classes of history) {
      const files = three(classes.join(' '), config, css);
      // The plugin keeps a context for each config that it has seen.
      const plugin = require('tailwindcss3')({ content: [{ raw: files['src/main.tsx'] }], theme, fresh: fresh++ });
      const built = await postcss([plugin]).process(directives + css, { from: undefined });
      expect(await cssOf(files)).toBe((await transform(built.css, { loader: 'css', minify: true, target })).code);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 6, endOnFailure: true });
});

test('Tailwind 4 gives the CSS of a fresh build while classes are added and removed', { timeout: 60_000 }, async () => {
  const css = '@theme { --color-brand: #123456; }';
  let fresh = 0;
  const property = fc.asyncProperty(histories, async ([first, second, third]) => {
    for (const classes of [first, [...first, ...second], third].map((list) => list.join(' ')))
      expect(await cssOf(four(classes, css))).toBe(await cssOf(four(classes, `${css}/* ${fresh++} */`)));
  });
  await fc.assert(property, { seed: 5, numRuns: 6, endOnFailure: true });
});

test('a config may use imports, presets, functions, patterns and plugins', async () => {
  const config = `import type { Config } from "tailwindcss";
    import { fontFamily } from "tailwindcss/defaultTheme";
    import colors from "tailwindcss/colors";
    import plugin from "tailwindcss/plugin";
    import animate from "tailwindcss-animate";
    import preset from "./design/preset";
    export default {
      content: ["./src/**/*.tsx", "!./src/old/**", { raw: "italic" }],
      presets: [preset],
      safelist: ["underline", { pattern: /^z-[12]0$/, variants: ["hover"] }],
      theme: { extend: {
        fontFamily: { sans: ["Inter", ...fontFamily.sans] },
        colors: { calm: colors.sky, ink: ({ opacityValue }) => \`rgb(var(--ink) / \${opacityValue})\` },
        height: ({ theme }) => ({ bar: theme("spacing.gap") }),
        backgroundImage: { hero: "url('/src/hero.svg')" },
        typography: (theme) => ({ DEFAULT: { css: { color: theme("colors.calm.900") } } }),
      } },
      plugins: [animate, require("@tailwindcss/typography")({ className: "story" }), require("@tailwindcss/forms"),
        require("@tailwindcss/aspect-ratio"), require("@tailwindcss/container-queries"), require("@tailwindcss/line-clamp"),
        plugin(({ addUtilities, addVariant, theme }) => {
          addUtilities({ ".gutter": { margin: theme("spacing.gap") } });
          addVariant("hocus", ["&:hover", "&:focus"]);
        })],
    } satisfies Config;`;
  const classes = 'bg-calm-500 bg-ink/50 h-bar bg-hero story animate-in aspect-w-4 @md:p-1 hocus:gutter select-none';
  const css = await cssOf(
    three(classes, config, '', {
      'design/preset.js': 'module.exports = { theme: { extend: { spacing: require("./gaps.json") } } };',
      'design/gaps.json': '\ufeff{ "gap": "7px" }',
      'src/old/page.tsx': '"uppercase"',
      'src/unused.tsx': '"lowercase"',
      'src/hero.svg': '<svg/>',
    }),
  );
  const parts = `Inter,ui-sans-serif|14 165 233|var(--ink) / .5|.h-bar{height:7px}|url(/_assets/hero-|.story{color:#0c4a6e|@keyframes enter
    |.aspect-w-4|@container|gutter:focus{margin:7px}|-webkit-user-select|.italic|.underline|.hover\\:z-20|.lowercase|#2563eb`;
  for (const part of parts.split(/\s*\|/)) expect(css).toContain(part);
  expect(css).not.toMatch(/\.uppercase|\.z-30|oklch/);
});

test('Tailwind 3 works in imported and separate stylesheets', async () => {
  const css = await cssOf(
    three('chip', undefined, '', {
      'src/main.tsx': 'import "./index.css"; import "./b.css"; document.body.className = "chip";',
      'src/index.css':
        '@import "tailwindcss/base";@import "tailwindcss/components";@import "./a.css";@import "./p.css" print;',
      'src/a.css': '@layer components { .chip { @apply p-1 } .spare { top: 0 } }',
      'src/p.css': 'nav { display: none }',
      'src/b.css': '@screen md { b { color: theme(colors.red.500); @apply m-2 } }',
    }),
  );
  expect(css).toContain('.chip{padding:.25rem}@media print{nav{display:none}}');
  expect(css).toMatch(/@media ?\(min-width: ?768px\){b{color:#ef4444;margin:.5rem}}/);
  expect(css).not.toContain('.spare');
});

test('Tailwind 4 takes @config and @plugin', async () => {
  const rules =
    '@config "../old.cjs";\n@plugin "@tailwindcss/typography" { className: story; }\n@plugin "./p.js" { size: 3; }';
  const css = await cssOf(
    four('text-brand story edge animate-in', rules, {
      'old.cjs':
        'module.exports = { theme: { extend: { colors: { brand: "#123456" } } }, plugins: [require("tailwindcss-animate")] }',
      'src/p.js': `import plugin from "tailwindcss/plugin";
        export default plugin.withOptions(({ size }) => ({ addUtilities }) => addUtilities({ ".edge": { top: size + 1 + "px" } }));`,
    }),
  );
  for (const part of ['#123456', '.story', '.edge{top:4px}', '.animate-in']) expect(css).toContain(part);
});

const configFile = 'tailwind.config.ts';
const configured = (config) => three('p-1', config);
test.each([
  ['an unknown class', three('', undefined, 'a {\n@apply p-1 nope }'), 'src/index.css', 5, /@apply names "nope"/],
  [
    'a wrong theme()',
    three('', undefined, '@import "./b.css";', { 'src/b.css': '\na { top: theme(no.pe) }' }),
    'src/b.css',
    2,
    /no\.pe/,
  ],
  ['Sass', three('', undefined, '@import "./b.scss";', { 'src/b.scss': '' }), 'src/index.css', 4, /Sass/],
  ['bad syntax', configured('export default {\n a b }'), configFile, 2, /Syntax error/],
  [
    'an unknown plugin',
    configured('export default {\nplugins: [require("daisyui")] }'),
    configFile,
    2,
    /"daisyui".*typography/,
  ],
  ['one in Tailwind 4', four('', '@plugin "daisyui";'), 'src/index.css', 2, /"daisyui"/],
  [
    'matchUtilities',
    configured('export default { plugins: [\n(api) => api.matchUtilities({})] }'),
    configFile,
    2,
    /matchUtilities/,
  ],
  [
    'an extractor',
    configured('export default { content: { files: [],\nextract: () => [] } }'),
    configFile,
    2,
    /function at "extract"/,
  ],
  ['Node.js', configured('\nimport fs from "node:fs"; export default fs.x'), configFile, 2, /"node:fs"/],
  ['a computed import', configured('\nrequire(["f", "s"].join(""))'), configFile, 2, /plain name/],
  ['the network', configured('\nfetch("x")'), configFile, 2, /fetch.* is not defined/],
  ['a file outside', configured('require("../x.js")'), configFile, 1, /outside the project/],
  ['an endless loop', configured('for (;;) try { for (;;); } catch {}'), configFile, 1, /time or memory/],
  ['endless memory', configured('const a = []; for (;;) a.push(new Uint8Array(1e7))'), configFile, 1, /time or memory/],
  ['endless recursion', configured('const f = () => f() + 1; f()'), configFile, 1, /time or memory/],
])('%s is one problem at its line', async (_, files, path, line, message) => {
  expect((await build(files)).problems).toEqual([{ path, line, message: expect.stringMatching(message) }]);
});

test('neither content paths nor source map comments read files of the server', async () => {
  writeFileSync(join(outside, 'page.html'), 'uppercase');
  // PostCSS would fail on this map, and the class would count as invalid.
  writeFileSync(join(outside, 'a.map'), '{"version":"none"');
  const comment = `/*# sourceMappingURL=${outside}/a.map */`;
  const config = `export default { content: ["./src/*.tsx", "${outside}/*.html", "../../../..${outside}/*.html", "./.env"] }`;
  const css = await cssOf(
    three(`[top:1px${comment.replaceAll(' ', '_')}]`, config, comment, { '.env': 'A= lowercase' }),
  );
  expect(css).toContain('top:1px');
  expect(css).not.toMatch(/\.(upper|lower)case/);
});

test('CSS modules scope classes and keyframes, and compose across files', async () => {
  const files = three('', undefined, '', {
    'src/main.tsx': 'import styles from "./a.module.css"; document.body.className = styles.title;',
    'src/a.module.css': `.title {\n composes: base from "./b.module.css";\n animation: spin 1s; @apply p-1 }
      :global(.dark) .title { top: 0 } @keyframes spin { to { top: 1px } }`,
    'src/b.module.css': '.base { left: 0 }',
  });
  const css = await cssOf(files);
  expect(css).toMatch(
    /^\.(_base_\w+){left:0}\.(_title_\w+){animation:(_spin_\w+) 1s;padding:.25rem}\.dark \.\2{top:0}@keyframes \3{/,
  );
  const scripts = Object.values((await build(files)).served).join('');
  expect(scripts).toContain(`${/_title_\w+/.exec(css)} ${/_base_\w+/.exec(css)}`);

  const wrong = (text) => build({ ...files, 'src/a.module.css': text }).then(({ problems }) => problems);
  expect(await wrong('.a { top: 0 }\n.title {\ncomposes: a;\n@apply nope }')).toMatchObject([{ line: 4 }]);
  expect(await wrong('.title {\ncomposes: no from "./b.module.css" }')).toMatchObject([
    { path: 'src/a.module.css', line: 2, message: expect.stringContaining('has no "no"') },
  ]);
});
