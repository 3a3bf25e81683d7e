import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBackendFile } from '../../src/build/backend-file.ts';
import { readValue } from '../../src/core/field-values.ts';

/** The collection `notes`, with these lines from line 2 on. */
const notes = (...lines) => `{ "collections": { "notes": {\n${lines.join('\n')}\n} } }`;
const field = (text) => notes('"fields": {', `"title": ${text} }`);
const titled = (...lines) =>
  notes('"fields": { "title": { "type": "text", "required": true, "unique": true } },', ...lines);

test('what is left out is private, and both forms of an index are read', () => {
  const { definition } = readBackendFile(
    titled('"indexes": [["title", "createdAt"], { "fields": ["owner"], "unique": true }]'),
  );
  expect(definition.signUp).toBe('open');
  expect(definition.collections.get('notes')).toMatchObject({
    access: { read: 'owner', create: 'signed-in', update: 'owner', delete: 'owner' },
    indexes: [{ fields: ['title', 'createdAt'] }, { fields: ['owner'], unique: true }],
    seed: [],
  });
});

test.each([
  ['{\n"signup": "closed" }', 2, 'Did you mean "signUp"'],
  ['{\n"signUp": false }', 2, 'open, closed'],
  ['{ "collections": {\n"users": {} } }', 2, 'kept for'],
  ['{ "collections": {\n"a/b": {} } }', 2, 'cannot name'],
  ['{ "collections": { "a": {},\n"a": {} } }', 2, 'twice'],
  ['{\n"collections": [] }', 2, 'as an object'],
  ['{ "collections": {}\n"signUp": "open" }', 2, 'comma expected'],
  [' ', 1, 'empty'],
  ['null', 1, 'as an object'],
  ['{\0}\0', 1, 'UTF-8'],
  [notes('"acess": {}'), 2, 'Did you mean "access"'],
  [notes('"access": { "read": "owner",', '"read": "anyone" }'), 3, 'twice'],
  [notes('"access": {', '"read": "public" }'), 3, 'Did you mean "anyone"'],
  [notes('"access": {', '"read": "signed_in" }'), 3, 'Did you mean "signed-in"'],
  [notes('"access": {', '"read": null }'), 3, 'null cannot be'],
  [notes('"access": {', '"write": "admin" }'), 3, 'create, update'],
  [notes('"fields": {', '"owner": { "type": "text" } }'), 3, 'server sets'],
  [notes('"fields": {', '"__proto__": { "type": "text" } }'), 3, 'reserved'],
  [field('"text"'), 3, '{ "type": "text" }'],
  [field('{}'), 3, 'no "type"'],
  [field('{ "type": "string" }'), 3, 'Did you mean "text"'],
  [field('{ "type": "text", "requierd": true }'), 3, 'Did you mean "required"'],
  [field('{ "type": "text", "required": "true" }'), 3, 'true or false'],
  [field('{ "type": "text", "write": "owner" }'), 3, 'admin'],
  [field('{ "type": "text", "options": ["a"] }'), 3, 'takes no "options"'],
  [field('{ "type": "number", "min": 2, "max": 1 }'), 3, 'above'],
  [field('{ "type": "select" }'), 3, 'no choices'],
  [field('{ "type": "select", "options": ["a"], "default": "b" }'), 3, 'one of "a"'],
  [field('{ "type": "reference", "collection": "note" }'), 3, 'Did you mean "notes"'],
  [field('{ "type": "json", "default": { "a": 1, "a": 2 } }'), 3, 'twice'],
  [titled('"indexes": [["titel"]]'), 3, 'Did you mean "title"'],
  [titled('"indexes": ["title"]'), 3, 'list of fields'],
  [titled('"seed": [', '{}]'), 4, 'lacks title'],
  [titled('"seed": [', '{ "title": 1 }]'), 4, 'give a text'],
  [titled('"seed": [{ "title": "a" },', '{ "title": "a" }]'), 4, 'same title'],
])('%j is one fault, at line %i', (text, line, words) => {
  for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
    expect(readBackendFile(saved)).toEqual({ faults: [{ line, message: expect.stringContaining(words) }] });
  }
});

test('any JSON in any place gives a definition or faults', () => {
  const places = [
    (json) => json,
    (json) => field(json),
    (json) => field(`{ "type": "json", "default": ${json} }`),
    (json) => field(`{ "type": "select", "options": ${json} }`),
    ...['access', 'indexes', 'seed'].map((key) => (json) => titled(`"${key}": ${json}`)),
  ];
  const property = fc.property(fc.constantFrom(...places), fc.json(), (place, json) => {
    const { definition, faults } = readBackendFile(place(json));
    expect(definition === undefined).toBe(faults.length > 0);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
  expect(readBackendFile('['.repeat(100_000)).faults[0].message).toContain('nested');
});

test('a date is a real day, or an instant that is stored in UTC', () => {
  const read = (value) => readValue('due', { type: 'date' }, value);
  expect(['2028-02-29', '2030-01-01T00:30+01:00', ''].map(read)).toEqual([
    '2028-02-29',
    '2029-12-31T23:30:00.000Z',
    null,
  ]);
  for (const wrong of ['2030-02-30', '2030-13-01', '2030-01-01T10:00', '1/2/2030', 5]) {
    expect(() => read(wrong)).toThrow('The field due cannot be');
  }
});
