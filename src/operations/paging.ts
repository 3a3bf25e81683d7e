import { z } from 'zod';
import { limits } from '../core/limits.ts';
import { countCharacters } from '../core/text.ts';

export const paged = {
  total: z.int(),
  truncated: z.boolean().describe('Whether more follows.'),
  offset: z.int(),
  nextOffset: z.int().nullable().describe('Null on the last page.'),
};

function position(total: number, offset: number, taken: number) {
  const truncated = offset + taken < total;
  return { total, truncated, offset, nextOffset: truncated ? offset + taken : null };
}

/** As many entries, from the first, as a result has room for. */
export function fitting<T>(entries: T[], room: number = limits.pageCharacters): T[] {
  let used = 0;
  const overflow = entries.findIndex((entry) => {
    used += JSON.stringify(entry).length + 1;
    return used > room;
  });
  return overflow === -1 ? entries : entries.slice(0, Math.max(overflow, 1));
}

/** A page under the field `name`, from entries that begin at `offset`. */
export function pageOf<Name extends string, T>(name: Name, entries: T[], total: number, offset: number) {
  const page = fitting(entries);
  return { ...position(total, offset, page.length), ...({ [name]: page } as Record<Name, T[]>) };
}

/** A page of a text. Offsets count code points, so no page ends inside a character. */
export function pageOfText(whole: string, offset: number) {
  const total = countCharacters(whole);
  const start = advance(whole, total, 0, offset);
  for (let length: number = limits.pageCharacters; ; ) {
    const text = whole.slice(start, advance(whole, total, start, length));
    // Escaping makes quotes, line ends and control characters longer.
    const size = JSON.stringify(text).length;
    if (size <= limits.pageCharacters) return { ...position(total, offset, countCharacters(text)), text };
    length = Math.floor((Math.min(length, text.length) * limits.pageCharacters) / size) - 1;
  }
}

function advance(text: string, total: number, from: number, characters: number): number {
  if (total === text.length) return from + characters;
  let index = from;
  for (let step = 0; step < characters && index < text.length; step++) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return index;
}
