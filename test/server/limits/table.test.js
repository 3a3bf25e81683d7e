import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { refusalStatus } from '../../../src/core/refusal.ts';

const page = readFileSync(new URL('../../../docs/errors-and-limits.md', import.meta.url), 'utf8');

const flatten = (value, name) =>
  typeof value === 'number'
    ? [{ name, value }]
    : Object.entries(value).flatMap(([key, inner]) => flatten(inner, name ? `${name}.${key}` : key));

const entries = flatten(limits);
const under = (prefix) => entries.filter(({ name }) => name === prefix || name.startsWith(`${prefix}.`));

const table = page.slice(page.indexOf('| What | Most |')).split('\n\n')[0];
const rows = [...table.matchAll(/^\| (?!What \||\*\*)(.+?) \| (.+?)(?: <!-- (.+) -->)? \|$/gm)].map(
  ([, what, most, names]) => ({ what, most, entries: names?.split(' ').flatMap(under) ?? [] }),
);

const units = { KB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30 };
const numbersIn = (text) =>
  [...text.matchAll(/(\d[\d,]*)(?: ([KMG]B))?/g)].map(
    ([, digits, unit]) => digits.replaceAll(',', '') * (units[unit] ?? 1),
  );

test('each row of the documented table has the numbers in force, in order', () => {
  expect(rows.map(({ what, most }) => [what, numbersIn(most)])).toEqual(
    rows.map(({ what, entries }) => [what, entries.map(({ value }) => value)]),
  );
});

test('every limit has a row', () => {
  const documented = new Set(rows.flatMap((row) => row.entries));
  expect(entries.filter((entry) => !documented.has(entry))).toEqual([]);
});

test('every code of a refusal is documented with its status', () => {
  const documented = [...page.matchAll(/^\| (\d{3}) \| (.+?) \|/gm)].flatMap(([, status, codes]) =>
    codes.match(/\w+/g).map((code) => [code, Number(status)]),
  );
  expect(Object.fromEntries(documented)).toEqual(refusalStatus);
});
