import { eventStreamHeaders, serverEvent } from '../../core/http.ts';
import { limits } from '../../core/limits.ts';
import { createPlaces } from '../../core/places.ts';
import { type Channel, isSameSpace, openChannel, type Subscriber } from '../live.ts';
import { collectionOf } from '../records/read.ts';
import type { Space } from '../space.ts';
import { findBearerByHash } from '../users/tokens.ts';
import { apiHeaders, type Call } from './call.ts';
import { hasFileFields, readerIdOf, withLinks } from './file-links.ts';

/** Under the idle time after which common proxies hang up. */
const keepAliveMilliseconds = 25_000;

const ready = Buffer.from(serverEvent('ready', '{}'));
const keepAlive = Buffer.from(': still here\n\n');

const headers = { ...apiHeaders, ...eventStreamHeaders };

export function createStreamRoute({ capEachCaller }: { capEachCaller: boolean }) {
  const takePlace = createPlaces('live stream');
  const open = new Set<{ space: Space; origin: string; name: string; channel: Channel }>();

  function channelFor({ space, host: { origin, presentSpace } }: Call, name: string): Channel {
    const known = open.values().find((it) => it.name === name && it.origin === origin && isSameSpace(it.space, space));
    if (known) return known.channel;
    const collection = collectionOf(space, name);
    const channel = openChannel(
      { space, collection, presentSpace, show: (record, actor) => withLinks(space, origin, actor, collection, record) },
      () => open.delete(entry),
    );
    const entry = { space, origin, name, channel };
    open.add(entry);
    return channel;
  }

  return async (call: Call, name: string): Promise<Response> => {
    const { space, actor, bearer, caller } = call;
    const collection = collectionOf(space, name);
    const { streams, unreadStreamBytes } = limits.app;
    const freePlace = takePlace([
      { key: caller, most: capEachCaller ? streams.ofCaller : streams.inAll, who: 'This caller' },
      { key: `${space.projectId} ${space.stage}`, most: streams.inAll, who: 'This app' },
    ]);
    const channel = channelFor(call, name);

    let controller: ReadableStreamDefaultController<Uint8Array>;
    let isOpen = true;
    const leave = () => {
      isOpen = false;
      channel.remove(subscriber);
    };
    const body = new ReadableStream<Uint8Array>(
      {
        start(started) {
          controller = started;
        },
        cancel: leave,
      },
      { highWaterMark: unreadStreamBytes, size: (chunk) => chunk.byteLength },
    );
    const timer = setInterval(() => {
      subscriber.send(keepAlive);
      channel.recheck(subscriber);
    }, keepAliveMilliseconds).unref();

    const subscriber: Subscriber = {
      actor,
      view: hasFileFields(collection) ? readerIdOf(collection, actor) : null,
      isUnchanged: async () => !bearer || (await findBearerByHash(space, bearer.tokenHash))?.role === bearer.role,
      send(event) {
        if ((controller.desiredSize ?? 0) > 0) return controller.enqueue(event);
        // Closing would keep the backlog and the connection for a reader that may never come back.
        controller.error('A reader of live updates fell too far behind, and was dropped.');
        leave();
      },
      end() {
        clearInterval(timer);
        freePlace();
        if (isOpen) controller.close();
      },
    };
    subscriber.send(ready);
    await channel.add(subscriber);
    return new Response(body, { headers });
  };
}
