import { megabyte } from '../core/limits.ts';
import { type FileRef, refOf } from '../core/tree.ts';
import type { Entry } from './select.ts';

/** How much of a transfer's content is in memory at once. */
export const heldBytes = 16 * megabyte;

export type HashedEntry = FileRef & Pick<Entry, 'read'>;

/** Reads every entry, so that a damaged one is found before anything is written. What is not held is read again. */
export async function hashEntries(entries: Iterable<readonly [string, Entry]>): Promise<Map<string, HashedEntry>> {
  const hashed = new Map<string, HashedEntry>();
  let room = heldBytes;
  for (const [path, entry] of entries) {
    const content = await entry.read();
    const isHeld = content.length <= room;
    if (isHeld) room -= content.length;
    hashed.set(path, { ...refOf(content), read: isHeld ? async () => content : entry.read });
  }
  return hashed;
}
