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

/** An edit by these replies, over REST so that a failure has its fields too, and the requests that the model got. */
export async function editWith(server, app, replies, { prompt = 'Change it.', account = server.owner } = {}) {
  const before = server.model.requests.length;
  server.model.script(...replies);
  const { json: run } = await account.rest('POST', `/projects/${app.id}/edits`, { prompt });
  return { run, requests: server.model.requests.slice(before) };
}

/** The events in a stream's text. */
export const eventsIn = (text) =>
  [...text.matchAll(/^id: (.+)\nevent: (.+)\ndata: (.+)\n\n/gm)].map(([, id, type, data]) => ({
    id,
    type,
    data: JSON.parse(data),
  }));
