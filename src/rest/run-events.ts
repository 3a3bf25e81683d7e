import { serverEvent } from '../core/http.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { followRun } from '../edits/follow.ts';
import { findRun } from '../edits/runs.ts';
import type { Services } from '../operations/operation.ts';
import { viewRun } from '../operations/run-view.ts';
import { findProject } from '../projects/find.ts';
import { eventStream, type Follower } from './event-stream.ts';

const lastId = 'done';

const numbered = (id: number | string, type: string, data: string) => `id: ${id}\n${serverEvent(type, data)}`;

/** A run's events as server-sent events, from the start or from after `Last-Event-ID`. */
export async function runEvents(
  { store, addresses }: Services,
  follower: Follower,
  params: { project_id: string; run_id: string },
): Promise<Response> {
  const project = () => findProject(store.db, { id: params.project_id, userId: follower.caller.userId });
  const { id } = await findRun(store.db, await project(), params.run_id);
  const after = follower.request.headers.get('last-event-id') || '0';
  // This is how a browser's EventSource is told to stop reconnecting.
  if (after === lastId) return new Response(null, { status: 204 });
  if (!/^\d{1,9}$/.test(after)) {
    const sentence = `The Last-Event-ID ${quote(after)} is not an id of this stream: send the last one that you got, or none.`;
    throw new Refusal('invalid_input', sentence);
  }

  return eventStream(store, follower, async function* (signal) {
    for await (const event of followRun(store, id, Number(after), signal)) {
      if (event === 'quiet') yield ': still editing\n\n';
      else if ('done' in event)
        yield numbered(lastId, 'done', JSON.stringify(viewRun(addresses, await project(), event.done)));
      else yield numbered(event.number, event.type, event.data);
    }
  });
}
