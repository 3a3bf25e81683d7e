import { ReadableStream } from 'node:stream/web';
import type { Caller } from '../accounts/caller.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { followRun } from '../edits/follow.ts';
import { findRun } from '../edits/runs.ts';
import type { Services } from '../operations/operation.ts';
import { viewRun } from '../operations/run-view.ts';
import { findProject } from '../projects/find.ts';

const lastId = 'done';

const frame = (id: number | string, type: string, data: string) =>
  Buffer.from(`id: ${id}\nevent: ${type}\ndata: ${data}\n\n`);

/** A run's events as server-sent events, from the start or from after `Last-Event-ID`. */
export async function runEvents(
  { store, addresses }: Services,
  { userId }: Caller,
  params: { project_id: string; run_id: string },
  { headers, signal }: Request,
): Promise<Response> {
  const project = () => findProject(store.db, { id: params.project_id, userId });
  const { id } = await findRun(store.db, await project(), params.run_id);
  const after = headers.get('last-event-id') || '0';
  // This is how a browser's EventSource is told to stop reconnecting.
  if (after === lastId) return new Response(null, { status: 204 });
  if (!/^\d{1,9}$/.test(after)) {
    const sentence = `The Last-Event-ID ${quote(after)} is not an id of this stream: send the last one that you got, or none.`;
    throw new Refusal('invalid_input', sentence);
  }

  async function* frames() {
    yield Buffer.from(': following\n\n');
    for await (const event of followRun(store, id, Number(after), signal)) {
      if (event === 'quiet') yield Buffer.from(': still editing\n\n');
      else if ('done' in event)
        yield frame(lastId, 'done', JSON.stringify(viewRun(addresses, await project(), event.done)));
      else yield frame(event.number, event.type, event.data);
    }
  }
  return new Response(ReadableStream.from(frames()), {
    headers: {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}

const text = { type: 'string' };

const entry = {
  operationId: 'follow_edit',
  summary: "Stream an edit's events",
  description:
    'Server-sent events with JSON data: step (step, model), text (text), files (paths), checks (the fields of checks, and problems), and last done, which holds what edit_status answers. A step number that comes again replaces the text since its first mention. A read-only key may call it.',
  parameters: [
    { name: 'project_id', in: 'path', required: true, schema: text },
    { name: 'run_id', in: 'path', required: true, schema: text, description: 'A runId, or "latest".' },
    { name: 'Last-Event-ID', in: 'header', schema: text, description: 'Goes on after the event with this id.' },
  ],
  responses: {
    200: { description: 'The events.', content: { 'text/event-stream': { schema: text } } },
    204: { description: 'Last-Event-ID names the last event.' },
    default: {
      description: 'Refused.',
      content: { 'application/json': { schema: { $ref: '#/components/schemas/Refusal' } } },
    },
  },
};

/** The stream is no operation, since it has no single result, so it brings its own OpenAPI entry. */
export function withRunEvents<Document extends { paths: object }>(document: Document): Document {
  return { ...document, paths: { ...document.paths, '/projects/{project_id}/edits/{run_id}/events': { get: entry } } };
}
