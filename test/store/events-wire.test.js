import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPayloadReader, toPayloads } from '../../src/store/events-wire.ts';

test('messages of any size and text arrive whole, in payloads that Postgres takes', () => {
  const text = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(3000)).map(([piece, times]) => piece.repeat(times));
  const property = fc.property(fc.array(text, { maxLength: 4 }), (messages) => {
    const arrived = [];
    const read = createPayloadReader((message) => arrived.push(message));
    for (const payloads of messages.map(toPayloads)) {
      // Postgres delivers a transaction's equal payloads only once.
      for (const payload of new Set(payloads)) {
        expect(Buffer.byteLength(payload)).toBeLessThan(8000);
        read(payload);
      }
    }
    expect(arrived).toEqual(messages);
  });
  fc.assert(property, { seed: 8, numRuns: 30 });
});
