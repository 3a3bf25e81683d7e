import { startModel } from '../test/support/model/server.js';
import { marking } from './app.ts';
import { seededRandom } from './random.ts';

export const instructionFor = (mark: string) => `Add ${mark}.`;

/** A model that adds the mark that it is asked for, slowly enough that faults fall inside edits. */
export async function startMarkingModel(seed: number) {
  const model = await startModel();
  model.answer(({ text, toolResults }: { text: string; toolResults: unknown[] }) => {
    model.requests.length = 0;
    // Earlier edits' instructions come before this one's.
    const mark = [...text.matchAll(/Add (mark-\d+-\d+)\./g)].at(-1)?.[1] ?? '';
    const delayMs = seededRandom(seed, `${mark} ${toolResults.length}`).between(0, 1000);
    if (toolResults.length > 0) return { text: 'It is added.', delayMs };
    return { calls: [{ name: 'change_files', input: { changes: marking(mark) } }], delayMs };
  });
  return { settings: model.env, [Symbol.asyncDispose]: model.close };
}
