import { LRUCache } from 'lru-cache';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { count } from '../core/text.ts';

const minute = 60_000;

/** Runs `check` unless too many passwords for this account, or from this address, have been wrong in the last minute. */
export type GuessThrottle = <T>(account: string, address: string, check: () => Promise<T>) => Promise<T>;

const isWrongPassword = (error: unknown) =>
  error instanceof Refusal && ['unauthorized', 'forbidden'].includes(error.code);

/**
 * A guess counts from the moment it starts, so simultaneous ones cannot slip past, and is taken back if it was right.
 * One address gets only a share of an account's guesses, which leaves the rest to the person it belongs to.
 */
export function createGuessThrottle(): GuessThrottle {
  const guessesOf = new LRUCache<string, Set<{ at: number }>>({ max: 50_000, memoMethod: () => new Set() });
  const most = limits.wrongPasswordsAMinute;

  return async (account, address, check) => {
    const guess = { at: Date.now() };
    const counters = [
      { guesses: guessesOf.memo(`address ${address}`), most: most.fromAddress },
      { guesses: guessesOf.memo(`account ${account}`), most: most.forAccount },
      { guesses: guessesOf.memo(`both ${address} ${account}`), most: most.forAccountFromAddress },
    ];
    let freeAt = 0;
    for (const { guesses, most } of counters) {
      for (const earlier of guesses) if (earlier.at + minute <= guess.at) guesses.delete(earlier);
      const [oldest] = guesses;
      if (oldest && guesses.size >= most) freeAt = Math.max(freeAt, oldest.at + minute);
    }
    if (freeAt) {
      const retryAfterSeconds = Math.ceil((freeAt - guess.at) / 1000);
      const sentence = `Too many wrong passwords have been tried: try again in ${count(retryAfterSeconds, 'second')}.`;
      throw new Refusal('rate_limited', sentence, { retryAfterSeconds });
    }

    for (const { guesses } of counters) guesses.add(guess);
    let wrong = false;
    try {
      return await check();
    } catch (error) {
      wrong = isWrongPassword(error);
      throw error;
    } finally {
      if (!wrong) for (const { guesses } of counters) guesses.delete(guess);
    }
  };
}
