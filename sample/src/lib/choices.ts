import { useEffect, useState } from 'react';

export const dinners = ['Tacos', 'Ramen', 'Pizza', 'Curry', 'Falafel', 'Dumplings', 'Pancakes', 'Soup'];

const storageKey = 'wheel-choices';

/** The wheel's choices, kept in this browser between visits. */
export function useChoices() {
  const [choices, setChoices] = useState<string[]>(
    () => JSON.parse(localStorage.getItem(storageKey) ?? 'null') ?? dinners,
  );
  useEffect(() => localStorage.setItem(storageKey, JSON.stringify(choices)), [choices]);
  return [choices, setChoices] as const;
}
