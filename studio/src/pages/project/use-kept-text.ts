import { useEffect, useState } from 'react';

/** Storage that is over its quota throws. */
const mostCharacters = 100_000;

/** State that outlives a reload of this tab. */
export function useKeptText(key: string, initial: string) {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? initial);
  useEffect(() => sessionStorage.setItem(key, text.slice(0, mostCharacters)), [key, text]);
  return [text, setText] as const;
}
