import { useEffect, useState } from 'react';

/** Storage that is over its quota throws. A longer text is not cut to fit, since it may be JSON. */
const mostCharacters = 100_000;

/** State that outlives a reload of this tab. */
export function useKeptText(key: string, initial: string) {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? initial);
  useEffect(() => {
    if (text.length <= mostCharacters) sessionStorage.setItem(key, text);
  }, [key, text]);
  return [text, setText] as const;
}
