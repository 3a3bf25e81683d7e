import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../src/core/time.ts';

test('a time is written as toISOString writes it', () => {
  const dayEdges = fc.tuple(fc.integer({ min: -1000, max: 40_000 }), fc.integer({ min: -2, max: 2 }));
  const times = fc.oneof(
    fc.date({ noInvalidDate: true }).map(Number),
    fc.integer({ min: 0, max: 4e12 }),
    dayEdges.map(([day, offset]) => day * 86_400_000 + offset),
  );
  fc.assert(
    fc.property(times, (time) => {
      expect(isoTime(time)).toBe(new Date(time).toISOString());
    }),
    { seed: 1, numRuns: 3000 },
  );
});
