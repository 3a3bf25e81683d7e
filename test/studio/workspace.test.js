import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withEvent } from '../../studio/src/pages/project/chat/steps.ts';
import { readMessage } from '../../studio/src/pages/project/preview/messages.ts';

test("whatever a preview sends is bounded, and its path stays on the preview's host", () => {
  const origin = 'https://preview.example.com';
  const pieces = fc.constantFrom('/', '\\', '\t', '@', '.', ':', 'other.test', '\0', '\ud800', 'x'.repeat(3000));
  const value = fc.oneof(fc.anything(), fc.string({ unit: pieces }));
  const type = fc.constantFrom('path', 'error', 'picked');
  const sent = fc.record({ type, path: value, message: value, text: value, selector: value, classes: value });
  fc.assert(
    fc.property(sent, (data) => {
      const read = readMessage({ setherion: true, tag: 'p', ...data });
      const fields = read.error ?? read.element ?? read;
      expect(new URL(origin + fields.path).origin).toBe(origin);
      for (const text of Object.values(fields)) {
        expect(text).toMatch(/^[^\p{Cc}\p{Cs}]{0,2001}$/u);
      }
    }),
    { seed: 7 },
  );
});

test("a step that is tried again replaces its text, and a stream's repeats change nothing", () => {
  const events = [
    { type: 'step', step: 1 },
    { type: 'text', text: 'Kept' },
    { type: 'step', step: 2 },
    { type: 'text', text: 'Cut o' },
    { type: 'step', step: 2 },
    { type: 'text', text: 'Who' },
    { type: 'text', text: 'le' },
  ].map((event, index) => ({ ...event, id: index + 1 }));
  for (let seen = 0; seen <= events.length; seen++) {
    const steps = [...events.slice(0, seen), ...events].reduce(withEvent, []);
    expect(steps.flatMap(({ text }) => text ?? [])).toEqual(['Kept', 'Whole']);
  }
});
