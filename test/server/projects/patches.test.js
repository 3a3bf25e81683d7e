import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { readText, versionOf } from './reading.js';

const server = useSetherion();
let project;
beforeAll(async () => {
  project = await server.owner.project();
});

const path = 'notes/a.tsx';
const exactly = (at, text) => ({ path: at, content: Buffer.from(text).toString('base64'), encoding: 'base64' });

async function applied(before, change) {
  const at = change.path ?? path;
  await project.call('change_files', { changes: [exactly(at, before), { path: at, ...change }] });
  return readText(project, at);
}

/** The refusal's text, once it is seen to have changed nothing. */
async function refused(before, change) {
  const { version } = await project.call('change_files', { changes: [exactly(path, before)] });
  const sentence = await project.refused('change_files', {
    changes: [exactly(path, `${before} `), { path, ...change }],
  });
  expect([await versionOf(project), await readText(project, path)]).toEqual([version, before]);
  return sentence;
}

test('a large file, which is searched on another thread, gives the results and refusals of a small one', async () => {
  const filler = '  let quiet = “é”;  \r\n'.repeat(30_000);
  const before = `${filler}  say(“hi”);\r\n`;
  const change = { find: 'say("hi");\n', replace: 'wave();\n' };
  expect((await applied(before, change)) === `${filler}  wave();\r\n`).toBe(true);
  expect(await refused(before, { find: 'say("ho");', replace: 'x' })).toContain('30001:   say(“hi”);');
  expect(await refused(before, { content: 'let a;\n// ... rest unchanged\n' })).toContain('in place of code');
});

describe('find and replace', () => {
  test.each([
    ['CRLF and a mark', '\uFEFFa\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz', '\uFEFFx\r\ny\r\nz\r\nc\r\n'],
    ['a mark in find', '\uFEFFa\n', '\uFEFFa', 'b', '\uFEFFb\n'],
    ['new lines in a CRLF file', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a find that starts with LF', 'a\r\nb\r\n', '\nb', '\nx\nb', 'a\r\nx\r\nb\r\n'],
    ['CRLF sent for an LF file', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['CR alone', 'a\rb\rc', 'a\nb', 'x\ny', 'x\ry\rc'],
    ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\n', 'a\nB\nc\n', 'a\r\nB\nc\r\nd\n'],
    ['part of a line', 'let a = 1, b = 2;\n', 'b = 2', 'c = 3', 'let a = 1, c = 3;\n'],
    ['both end in a newline', 'a\nb\nc\n', 'b\n', 'x\n', 'a\nx\nc\n'],
    ['a newline that the file lacks', 'a\nb', 'b\n', 'x\n', 'a\nx'],
    ['dollar signs', 'a  \nb', 'a\nb', "$& $1 $$ $'", "$& $1 $$ $'"],
    ['trailing spaces in the file', 'z \na  \nb \nc \n', 'a\nb', 'x\ny', 'z \nx\ny \nc \n'],
    ['trailing spaces in find', 'a\nb\n', 'a \nb ', 'x\ny ', 'x\ny\n'],
    [
      'too little indent',
      '{\n    a {\n      b\n    }\n}',
      'a {\n  b\n}',
      'c {\n  d\n\n    e\n}',
      '{\n    c {\n      d\n\n        e\n    }\n}',
    ],
    ['too much indent', 'a\n  b\n', '    a\n      b\n', '    c\n      d\n', 'c\n  d\n'],
    ['spaces for tabs', '\ta\n\t\tb\n', '    a\n        b', '    a\n        c\n            d', '\ta\n\t\tc\n\t\t\td\n'],
    ['tabs for spaces', '  a\n    b\n', '\ta\n\t\tb', '\tc\n\t\t\td', '  c\n      d\n'],
    ['a start inside a line', '  x = f(\n    a,\n  );', 'f(\n  a,\n)', 'g(\n  b,\n)', '  x = g(\n    b,\n  );'],
    ['deleting indented lines', 'a\n  b\n  c\n  d\n', 'b\nc\n', '', 'a\n  d\n'],
    ['curly quotes', '“a” it’s “b”', `it's "b"`, 'c', '“a” c'],
    ['curly quotes in context', '“a”\nb\n‘c’', `"a"\nb\n'c'`, `"a"\nx\n'c'`, '“a”\nx\n‘c’'],
    ['non-breaking spaces', '\u00a0a 5\u00a0€\u202f!', '5 €', '6 €', '\u00a0a 6 €\u202f!'],
    ['decomposed accents', 'e\u0301 cafe\u0301 e\u0301', 'café', 'thé', 'e\u0301 thé e\u0301'],
    ['composed accents', 'é 한 café!', 'cafe\u0301', 'tea', 'é 한 tea!'],
    ['a letter without its accent', 'cafe\u0301 cafe', 'cafe', 'tea', 'cafe\u0301 tea'],
    ['an exact match beside looser ones', '“a”\n"a"\n“a”\n', '"a"', 'b', '“a”\nb\n“a”\n'],
    ['an exact indent beside another', 'a\r\nb\r\n  a\r\n  b\r\n', '  a\n  b', '  c', 'a\r\nb\r\n  c\r\n'],
  ])('applies with %s', async (_, before, find, replace, after) => {
    expect(await applied(before, { find, replace })).toBe(after);
  });

  const sum = 'let z;\n\nfunction sum(list) {\n  let total = 0;\n  return total;\n}\n';
  test.each([
    [
      'an invented middle',
      sum,
      'function sum(list) {\n  let all = 1;\n}',
      'x',
      '4:   let total = 0;\n5:   return total;',
    ],
    ['one wrong word', sum, 'let total = 1;', 'q', '4:   let total = 0;'],
    ['two matches', 'a\nb\na\n', 'a', 'x', 'lines 1 and 3'],
    ['overlapping matches', 'a\na\na\n', 'a\na', 'x', 'lines 1 and 2'],
    ['two loose matches', '“a”\r\n\r\n“a"', '"a"', 'x', 'lines 1 and 3'],
    ['many matches', 'a\n'.repeat(99), 'a', 'x', 'lines 1, 2, 3, 4, 5 and more'],
    ['an empty find', sum, '', 'x', 'find is empty'],
    ['a replacement that is there', sum, 'let total;', 'let total = 0;', 'there already, on line 4'],
    ['other nesting', 'a:\n  b:\n  c:\n', 'a:\n  b:\n    c:', 'x', 'matches nothing'],
    ['the end of a longer word', 'max = 1', '  x = 1', 'y', 'matches nothing'],
    ['a missing accent', 'café', 'cafe', 'y', 'matches nothing'],
  ])('refuses %s', async (_, before, find, replace, sentence) => {
    expect(await refused(before, { find, replace })).toContain(sentence);
  });

  test('a long near miss in a large, repetitive file is answered', async () => {
    const half = 'a\n'.repeat(100_000);
    const changes = [exactly(path, half.repeat(20)), { path, find: `${half}b\n${half}`, replace: 'c' }];
    expect(await project.refused('change_files', { changes })).toContain('matches nothing');
  });
});

describe('a fence around the whole content', () => {
  test.each([
    '```\nlet a;\n```',
    '\n```tsx\nlet a;\n```\n',
    '```tsx title="notes/a.tsx"\nlet a;\n```',
    '````tsx:notes/a.tsx\nlet a;\n````',
    '**a.tsx**\n~~~tsx\nlet a;\n~~~',
  ])('%j is not stored', async (content) => {
    expect(await applied('', { content })).toBe('let a;\n');
  });

  test.each([
    ['notes/a.md', '```js\nlet a;\n```\n'],
    [path, '/*\n```\nlet a;\n```\n*/\n'],
  ])('%s keeps %j', async (at, content) => {
    expect(await applied('', { path: at, content })).toBe(content);
  });
});

describe('code that is left out', () => {
  const code = (length, name = 'a') => Array.from({ length }, (_, n) => `const ${name}${n} = ${n};\n`).join('');

  test.each([
    '// ... rest unchanged',
    '// … el resto sigue igual',
    '  {/* ... loput ennallaan ... */}',
    '<!-- बाकी वैसा ही... -->',
    '/* 其他样式…… */',
    '# ... بقية الملف',
    'function f() { /* ... */ }',
    '/*\n * (...)\n */',
    '...',
    '// Rest of the code stays as it is',
  ])('%j is refused in content and in replace', async (comment) => {
    const shorter = `${code(20)}${comment}\n`;
    expect(await refused(code(200), { content: shorter })).toContain('in place of code');
    expect(await refused(code(200), { find: code(40), replace: shorter })).toContain('in place of code');
  });

  test.each([
    ['an honest shortening', code(200), `// Only what is used.\n${code(20)}`],
    ['a file that did not shrink', code(20), `${code(20)}// ... rest unchanged\n`],
    ['a comment that was there', `// ... and so on\n${code(200)}`, `// ... and so on\n${code(20)}`],
    ['a comment on new code', code(200), `// Loading...\n${code(5, 'b')}`],
    ['dots in code', code(200), 'f(\n  ...rest,\n  "Wait...",\n  "https://example.com/...",\n); // takes ...rest\n'],
  ])('%s applies', async (_, before, content) => {
    expect(await applied(before, { content })).toBe(content);
  });
});

describe('for any text', () => {
  const settings = { seed: 4, numRuns: 60 };
  const units = ['a', 'b', ' ', '\t', '\n', '\r\n', '“', '"', 'é', 'e\u0301', '\u00a0', '😀', '$&'];
  const noise = fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });

  test('bytes outside the match never change', async () => {
    const forms = fc.tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '  ', '\t'),
      fc.constantFrom('', ' \t'),
      fc.constantFrom('"café" x', '“cafe\u0301”\u00a0x'),
    );
    const property = fc.asyncProperty(noise, noise, forms, async (above, below, [mark, end, indent, trail, words]) => {
      const around = (middle) => `${mark}${above}${end}${indent}${middle}${below.replace(/^/, ';')}`;
      const before = around(`one(${words}${trail}${end}${indent}two)`);
      const after = await applied(before, { find: 'one("café" x\ntwo)', replace: 'three\nfour' });
      expect(after).toBe(around(`three${end}${indent}four`));
    });
    await fc.assert(property, settings);
  });

  test('a refused call changes nothing', async () => {
    const property = fc.asyncProperty(noise, noise, fc.boolean(), async (text, part, isTwice) => {
      const find = `<${part}>`;
      const sentence = await refused(isTwice ? find + text + find : text, { find, replace: text });
      expect(sentence).toContain(isTwice ? 'more than once' : 'matches nothing');
    });
    await fc.assert(property, settings);
  });
});

test('a certain fix is saved in the same version, and reported', async () => {
  const app = await server.owner.project();
  const manifest = JSON.parse(await readText(app, 'package.json'));
  const { clsx, ...dependencies } = manifest.dependencies;
  const result = await app.write({
    'package.json': JSON.stringify({ ...manifest, dependencies }, null, 2),
    'src/App.tsx': "import { clsx } from 'clsx';\n\nexport default () => <h1 className={clsx('a')}>Hi</h1>;\n",
  });
  expect(result).toMatchObject({ version: 2, working: true, fixes: [{ path: 'package.json' }] });
  expect(JSON.parse(await readText(app, 'package.json')).dependencies).toHaveProperty('clsx', clsx);
});

test.each([
  ['const a = 10;\n', 'const a = 1', 'const a = 10'],
  ["import a from 'a';\r\nimport b from 'b';\r\n", "import a from 'a';", "import a from 'a';\nimport b from 'b';"],
])('a change that is sent again is refused, although find still matches: %j', async (before, find, replace) => {
  expect(await refused(before, { find, replace })).toContain('there already');
});

test.each([
  '// keep the other functions as they are',
  '// le reste ne change pas',
  '// el resto igual',
  '// 其余部分不变',
])('a file cut off at %s is refused', async (comment) => {
  const lines = Array.from({ length: 200 }, (_, index) => `export const value${index} = ${index};\n`);
  expect(await refused(lines.join(''), { content: `${lines.slice(0, 20).join('')}${comment}\n` })).toContain(comment);
});
