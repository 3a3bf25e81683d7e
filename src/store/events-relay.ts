import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { Mutex } from 'async-mutex';
import { log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import type { Events } from './events.ts';
import { type Channel, openChannel, silenceMilliseconds } from './events-channel.ts';

type Event = [name: string, ...args: unknown[]];
type Message = { from: string; events: Event[]; leaving: boolean };

const beatMilliseconds = 500;

const otherSecret =
  'A running node of this database has another SETHERION_SECRET: give every node the same one, and stop them all to change it.';

const staysHere = new Set(['closing', 'reset', 'newListener', 'removeListener']);

/**
 * Makes `events` reach the other nodes, until the returned function is called. Every node speaks at each beat, with
 * news or without. That proves its own connection, and lets the others notice when it has died or frozen, perhaps
 * between a commit and its event.
 */
export async function relayEvents(events: Events, url: string, secret: string): Promise<() => Promise<void>> {
  const emitter = events as EventEmitter;
  const emitHere = emitter.emit.bind(emitter);
  const self = randomUUID();
  const heardAt = new Map<string, number>();
  const sending = new Mutex();
  let channel: Channel<Message> | undefined;
  let unsent: Event[] = [];
  let leaving = false;

  function deliver(event: Event): void {
    try {
      emitHere(...event);
    } catch (error) {
      log.error({ err: error, event: event[0] }, 'could not handle an event');
    }
  }

  function receive(message: Message): void {
    if (message.from === self) return;
    if (message.leaving) heardAt.delete(message.from);
    else heardAt.set(message.from, performance.now());
    for (const event of message.events) deliver(event);
  }

  function lose(error: unknown): void {
    if (!channel) return;
    log.warn({ cause: (error as Error).message }, 'lost the connection that carries events between nodes');
    channel.close();
    channel = undefined;
    heardAt.clear();
    deliver(['reset']);
  }

  const connect = () => openChannel<Message>(url, secret, { message: receive, error: lose });

  async function send(): Promise<void> {
    const message = { from: self, events: unsent, leaving };
    unsent = [];
    await channel?.send(message).catch(lose);
    // After the answer, which comes behind all that the others have said meanwhile.
    forgetSilentNodes();
  }

  async function reconnect(): Promise<void> {
    channel = await connect().catch(() => undefined);
    if (!channel) {
      // Its own silence is noticed like any other, so resets recur for as long as it cannot connect.
      if (!heardAt.has(self)) heardAt.set(self, performance.now());
      return;
    }
    heardAt.delete(self);
    log.info('events between nodes are carried again');
    if (!channel.secretsAgree) log.error(otherSecret);
    // The others have missed this node's events, as it has theirs.
    unsent.push(['reset']);
    deliver(['reset']);
  }

  function forgetSilentNodes(): void {
    const silent = [...heardAt].filter(([, at]) => performance.now() - at > silenceMilliseconds);
    for (const [node] of silent) heardAt.delete(node);
    if (silent.length > 0) deliver(['reset']);
  }

  async function beat(): Promise<void> {
    if (!channel) await reconnect();
    await send();
  }

  channel = await connect();
  if (!channel.secretsAgree) {
    channel.close();
    throw new Refusal('unavailable', otherSecret);
  }
  await send();
  const beats = setInterval(() => sending.isLocked() || sending.runExclusive(beat), beatMilliseconds).unref();

  emitter.emit = (name: string, ...args: unknown[]) => {
    // Events that come while a message is on its way leave together in the next.
    if (!staysHere.has(name) && unsent.push([name, ...args]) === 1) void sending.runExclusive(send);
    return emitHere(name, ...args);
  };

  return async () => {
    clearInterval(beats);
    emitter.emit = emitHere;
    await sending.runExclusive(async () => {
      leaving = true;
      await send();
      channel?.close();
      channel = undefined;
    });
  };
}
