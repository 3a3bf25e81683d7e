import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { turns } from '../../src/edits/queue-turns.ts';

const account = fc.constantFrom('a', 'b', 'c', 'd');

test('the next edit is of an account with the fewest under way, within the room and its share of it', () => {
  const room = fc.integer({ min: 1, max: 12 });
  const waiting = fc.array(account, { minLength: 1 });
  fc.assert(
    fc.property(room, fc.array(account), waiting, account, (room, working, waiting, servedLast) => {
      const load = (who) => working.filter((other) => other === who).length;
      const fewest = Math.min(...waiting.map(load));
      const [next] = turns(room, working, servedLast).flatMap((over) => waiting.filter((who) => !over.includes(who)));
      const hasRoom = working.length < room && (fewest === 0 || fewest + 1 <= room * 0.75);
      expect(next && load(next)).toBe(hasRoom ? fewest : undefined);
      if (next === servedLast) expect(waiting.filter((who) => who !== next && load(who) === fewest)).toEqual([]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
