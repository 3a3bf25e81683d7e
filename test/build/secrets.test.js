import { createHash, generateKeyPairSync } from 'node:crypto';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { findKeys } from '../../src/build/key-patterns.ts';
import { app, openBuilder } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

// Made up as the tests run, so that no scanner takes this file for a leak.
const noise = (length, encoding = 'base64') =>
  createHash('shake256', { outputLength: 200 }).digest(encoding).replace(/\W/g, '').slice(0, length);
const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const token = (role) => `${part({ alg: 'HS256' })}.${part({ iss: 'supabase', role })}.${noise(43)}`;
const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
const key = `sk-proj-${noise(120)}`;

const secrets = [
  ['OpenAI', key],
  ['OpenAI', `sk-${noise(48)}`],
  ['Anthropic', `sk-ant-api03-${noise(95)}`],
  ['Stripe', `sk_live_${noise(99)}`],
  ['Stripe', `rk_test_${noise(24)}`],
  ['AWS', `AKIA${noise(16).toUpperCase()}`],
  ['AWS', `AWS_SECRET_ACCESS_KEY=${noise(40)}`],
  ['GitHub', `ghp_${noise(36)}`],
  ['GitHub', `github_pat_${noise(82)}`],
  ['Slack', `xoxb-9281736-${noise(30)}`],
  ['SendGrid', `SG.${noise(22)}.${noise(43)}`],
  ['service_role', token('service_role')],
  ['Supabase', `sb_secret_${noise(31)}`],
  ['private key', pem],
  ['private key', JSON.stringify(pem)],
  ['Setherion', `sth_${noise(48, 'hex')}`],
];

test('each kind of key is found, whatever stands around it', () => {
  const edge = fc.constantFrom('"', "'", '`', ' ', '\r\n', '=', '\\n', '%20', 'é');
  for (const [kind, text] of secrets)
    fc.assert(
      fc.property(fc.string(), edge, edge, (other, before, after) => {
        expect(findKeys(other + before + text + after).map((found) => found.kind)).toEqual([
          expect.stringContaining(kind),
        ]);
      }),
      { seed: 5, numRuns: 20 },
    );
});

test('public keys and placeholders pass', () => {
  const harmless = [
    token('anon'),
    `sb_publishable_${noise(31)}`,
    `pk_live_${noise(99)}`,
    `AIza${noise(35)}`,
    `pk.${part({ u: 'someone', a: noise(25) })}.${noise(22)}`,
    `sk-${'x'.repeat(48)}`,
    'sk-proj-your-openai-api-key-goes-right-in-this-very-place',
    `AKIA${noise(9).toUpperCase()}EXAMPLE`,
    `?X-Amz-Credential=AKIA${noise(16).toUpperCase()}%2F`,
    `task-${noise(48)}`,
    `pem.replace('-----BEGIN PRIVATE KEY-----', '')`,
  ];
  expect(harmless.filter((text) => findKeys(text).length > 0)).toEqual([]);
});

const use = `\nconsole.log('${key}')`;
test.each([
  ['src/main.tsx', app(use)],
  ['src/lazy.ts', app('import("./lazy")', { 'src/lazy.ts': use })],
  [
    'src/a.json',
    app('import a from "./a.json"; console.log(a)', { 'src/a.json': `{\r\n"a": ${JSON.stringify(pem)} }` }),
  ],
  ['src/a.css', app('import "./a.css"', { 'src/a.css': `a {\nbackground: url(https://a.example/?${key}) }` })],
  ['src/work.ts', app('import W from "./work?worker"; new W()', { 'src/work.ts': use })],
  ['src/a.md', app('import a from "./a.md?raw"; console.log(a)', { 'src/a.md': use })],
  ['public/a.txt', app('', { 'public/a.txt': use })],
  ['public/z.bin', app('', { 'public/a.bin': 'é'.repeat(3e6), 'public/z.bin': `ÿ${use}` })],
  ['index.html', { 'index.html': `<p>\n<!-- ${key} -->` }],
  ['old.js', { 'index.html': '<script src="old.js"></script>', 'old.js': use }],
  ['.env.local', app('console.log(import.meta.env.VITE_A)', { '.env': 'VITE_A=', '.env.local': `\nVITE_A=${key}` })],
  ['.env', { 'index.html': '<p>%VITE_A%', '.env': `VITE_A=$B\nB=${key}` }],
])('a key from %s is a problem at its line, which does not quote it', async (path, files) => {
  const { site, problems } = await builder.build(files);
  expect(site).toBeUndefined();
  expect(problems).toEqual([
    { path, line: 2, message: expect.stringMatching(/^This line holds an? [\w ]{5,20}, which/) },
  ]);
  expect(problems[0].message).not.toContain(noise(8));
});

test('a key that is in no output passes, and a second build reads nothing to know it', async () => {
  const files = app(`// ${key}\nconsole.log(import.meta.env.VITE_B)`, {
    'src/unused.ts': use,
    '.env': `VITE_A=${key}\nVITE_B=b\nC=${key}`,
    'public/data.csv': 'a,b',
  });
  const { served, problems } = await builder.build(files);
  expect(problems).toEqual([]);
  expect(Object.values(served).join()).not.toContain(key);
  expect((await builder.build(files)).read).toEqual([]);
});

test('a key in an export becomes a problem once the export is used', async () => {
  const keys = { 'src/keys.ts': `export const a = 1; export const b = '${key}'` };
  const using = (name) => builder.build(app(`import { ${name} } from './keys'; console.log(${name})`, keys));
  expect(Object.values((await using('a')).served).join()).not.toContain(key);
  expect((await using('b')).problems.map(({ path }) => path)).toEqual(['src/keys.ts']);
});
