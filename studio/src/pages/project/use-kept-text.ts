import { useEffect, useState } from 'react';

/** State that outlives a reload of this tab. */
export function useKeptText(key: string, initial: string) {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? initial);
  useEffect(() => sessionStorage.setItem(key, text), [key, text]);
  return [text, setText] as const;
}
