import { useState } from 'react';

export const dinners = ['Tacos', 'Ramen', 'Pizza', 'Curry', 'Falafel', 'Dumplings', 'Pancakes', 'Soup'];

const storageKey = 'wheel-choices';

/** The wheel's choices, kept in this browser between visits. */
export function useChoices() {
  const [choices, setChoices] = useState<string[]>(
    () => JSON.parse(localStorage.getItem(storageKey) ?? 'null') ?? dinners,
  );

  // Saved only on a change, so that new defaults still reach someone who has only looked.
  function save(next: string[]) {
    setChoices(next);
    localStorage.setItem(storageKey, JSON.stringify(next));
  }

  return [choices, save] as const;
}
