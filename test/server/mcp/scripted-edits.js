import { randomUUID } from 'node:crypto';
import { appSaying } from '../../support/account.js';

/** Edits that can run side by side on one scripted model, each waiting until its test lets it go on. */
export function scriptedEdits(server) {
  const gates = new Map();

  function respond({ text, toolResults }) {
    if (toolResults.length > 0) return { text: 'The heading is changed.' };
    const [, until] = [...gates].find(([instruction]) => text.includes(instruction)) ?? [];
    const changes = [{ path: 'src/App.tsx', content: appSaying('Edited') }];
    return until?.then((reply) => reply ?? { calls: [{ name: 'change_files', input: { changes } }] });
  }

  /** `finish()` lets the model change the heading; `finish(reply)` has it give that reply instead. */
  return function hold(instruction = `Change the heading ${randomUUID()}`) {
    const { promise, resolve: finish } = Promise.withResolvers();
    gates.set(instruction, promise);
    server.model.answer(respond);
    return { instruction, finish };
  };
}
