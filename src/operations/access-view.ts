import { z } from 'zod';
import { describeAccess } from '../backend/access/words.ts';
import type { Space } from '../backend/space.ts';
import { fitting } from './paging.ts';

export const access = z.array(z.string()).describe('Who can read and write what. Empty with no backend.');

export async function accessOf(space: Space | undefined): Promise<string[]> {
  if (!space) return [];
  const sentences = await describeAccess(space);
  const shown = fitting(sentences, 24_000);
  const left = sentences.length - shown.length;
  return left > 0 ? [...shown, `The rules of the last ${left} collections do not fit here: see backend.json.`] : shown;
}
