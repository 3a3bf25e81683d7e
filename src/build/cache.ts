import { serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';

export type Cache<Value> = (key: string, make: () => Promise<Value> | Value) => Promise<Value>;

/** A bounded cache of plain data. A key must name everything that its value depends on. */
export function createCache<Value extends object>(megabytes: number): Cache<Value> {
  const values = new LRUCache<string, Value>({
    maxSize: megabytes * 2 ** 20,
    sizeCalculation: (value, key) => key.length + serialize(value).byteLength,
  });
  return async (key, make) => {
    const known = values.get(key);
    if (known) return known;
    const value = await make();
    values.set(key, value);
    return value;
  };
}
