import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/core/settings.ts';
import { checkout, readmeCommands, readPage } from '../support/manual.js';

const page = readPage('docs/commands-and-settings.md');
const quotedIn = (cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, text]) => text);
const rows = [...page.matchAll(/^\| (`(?!SETHERION)[A-Z].*?) \| (.+?) \|/gm)].map(([, names, defaults]) => ({
  names: quotedIn(names).map((name) => `SETHERION_${name}`),
  defaults,
}));

test('the table has the settings that are read, and no others', () => {
  // Only `push` and `pull` read this one.
  const read = new Set(['SETHERION_API_KEY']);
  readSettings(new Proxy({}, { get: (_, name) => void read.add(name) }));
  expect(rows.flatMap(({ names }) => names).sort()).toEqual([...read].sort());
});

test('setting the defaults that the table gives changes nothing', () => {
  const stated = rows
    .filter(({ defaults }) => /^(`[\w.-]+`(, )?)+$/.test(defaults))
    .flatMap(({ names, defaults }) => names.map((name, index) => [name, quotedIn(defaults)[index]]));
  expect(stated).toContainEqual(['SETHERION_PORT', '4600']);
  expect(readSettings(Object.fromEntries(stated))).toEqual(readSettings({}));
});

/** Each command under `words` as it is typed, and its options, from the command's own help. */
function termsInHelp(words) {
  const help = execFileSync(process.execPath, ['src/cli/main.ts', ...words, '--help'], {
    cwd: checkout,
    encoding: 'utf8',
  });
  const options = [...help.matchAll(/^ {2}(--[\w-]+)/gm)].map(([, option]) => option);
  const commands = [...(help.split('Commands:')[1] ?? '').matchAll(/^ {2}(?!help)(\w\S*)/gm)];
  return [
    ['setherion', ...words].join(' '),
    ...options,
    ...commands.flatMap(([, name]) => termsInHelp([...words, name])),
  ];
}

test('every command and option is in the manual', () => {
  const written = page + readPage('docs/import-and-export.md');
  const terms = termsInHelp([]);
  expect(terms).toEqual(expect.arrayContaining(['setherion key create', '--read-only']));
  expect(terms.filter((term) => !written.includes(term))).toEqual([]);
});

test("CI runs the README's second command, and with it the install tests, which run its first", () => {
  const [, ...others] = readmeCommands().map((words) => words.join(' '));
  const inCi = readPage('.ci/run').match(/^TEST_INSTALL=1 \S+ (.+)$/m)[1];
  expect(others).toEqual([inCi]);
});
