import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editorText, storedText } from '../../studio/src/pages/project/code/stored-text.ts';

const textOf = (...pieces) =>
  fc.array(fc.constantFrom('a', 'b', 'é', ...pieces), { maxLength: 30 }).map((parts) => parts.join(''));
const file = fc.tuple(fc.constantFrom('', '\uFEFF'), textOf('\n', '\r\n', '\r')).map((parts) => parts.join(''));
const runs = { seed: 7, numRuns: 2000 };

test('a file that is opened and saved is the same to the byte', () => {
  fc.assert(
    fc.property(file, (stored) => storedText(stored, editorText(stored)) === stored),
    runs,
  );
});

test('what is saved opens as it was typed', () => {
  fc.assert(
    fc.property(file, textOf('\n'), (stored, typed) => editorText(storedText(stored, typed)) === typed),
    runs,
  );
});

test.each([
  ['\uFEFFa\r\nb\r\n', 'a\nnew\nb\n', '\uFEFFa\r\nnew\r\nb\r\n'],
  ['a\r\nb\nc\r\n', 'new\na\nb\nc\n', 'new\r\na\r\nb\nc\r\n'],
  ['a', 'a\nb', 'a\nb'],
])('%j edited to %j is stored as %j', (stored, typed, expected) => {
  expect(storedText(stored, typed)).toBe(expected);
});
