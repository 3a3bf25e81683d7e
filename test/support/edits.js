import { appSaying } from './account.js';

export const writing = (path, content) => ({
  calls: [{ name: 'change_files', input: { changes: [{ path, content }] } }],
});

/** The model's two replies in an edit that makes the app one heading. The first waits for `until`. */
export const headingEdit = (heading, until) => [
  { ...writing('src/App.tsx', appSaying(heading)), until },
  { text: `The heading now says ${heading}.` },
];

/** A reply that is held back: `reached` gives its request once that has come, and `release` lets it go. */
export function held(reply) {
  const arrival = Promise.withResolvers();
  const gate = Promise.withResolvers();
  return {
    reached: arrival.promise,
    release: gate.resolve,
    reply(request) {
      arrival.resolve(request);
      return { ...reply, until: gate.promise };
    },
  };
}

/** Scripts an edit that has changed its draft, and waits before its last reply. */
export function pausedEdit(model, heading) {
  const [change, summary] = headingEdit(heading);
  const pause = held(summary);
  model.script(change, pause.reply);
  return pause;
}
