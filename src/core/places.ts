import { Refusal } from './refusal.ts';
import { count } from './text.ts';

/** Counts open streams under each key. Taking a place gives the function that frees it. */
export function createPlaces(noun: string) {
  const taken = new Map<string, number>();
  return (wanted: { key: string; most: number; who: string }[]) => {
    const full = wanted.find(({ key, most }) => (taken.get(key) ?? 0) >= most);
    if (full) {
      const cause = `${full.who} has reached its limit of ${count(full.most, noun)}`;
      throw new Refusal('rate_limited', `${cause}: close one, or try again later.`, { retryAfterSeconds: 30 });
    }
    const add = (amount: number) => {
      for (const { key } of wanted) {
        const now = (taken.get(key) ?? 0) + amount;
        if (now > 0) taken.set(key, now);
        else taken.delete(key);
      }
    };
    add(1);
    return () => add(-1);
  };
}

/** Takes one of an account's places for a stream on this node, and gives the function that frees it. */
export type CountStream = (userId: string) => () => void;

export function createStreamCount(most: number): CountStream {
  const takePlace = createPlaces('open stream');
  return (userId) => takePlace([{ key: userId, most: most || Infinity, who: 'This account' }]);
}
