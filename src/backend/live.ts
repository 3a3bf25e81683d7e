import type { Collection, RecordsChanged } from '../core/backend.ts';
import { serverEvent } from '../core/http.ts';
import { log } from '../core/log.ts';
import { getRecords } from './records/read.ts';
import { allows } from './records/rules.ts';
import type { Actor, Space } from './space.ts';

export interface Subscriber {
  actor: Actor;
  /** Subscribers with the same view are sent the same bytes. */
  view: string | null;
  /** Whether the token still stands, with the same role. */
  isUnchanged(): Promise<boolean>;
  send(events: Uint8Array): void;
  end(): void;
}

export interface Topic {
  space: Space;
  collection: Collection;
  /** What the subscribers' address leads to now. */
  presentSpace(): Promise<Space | undefined>;
  show(record: object, actor: Actor): object;
}

export const isSameSpace = (a: Space, b: Space | undefined) =>
  a.store.events === b?.store.events &&
  a.projectId === b.projectId &&
  a.stage === b.stage &&
  a.definition === b.definition;

export type Channel = ReturnType<typeof openChannel>;

/** The changes to one collection under one set of rules, for all who follow them. It closes with its last subscriber. */
export function openChannel({ space, collection, presentSpace, show }: Topic, onClose: () => void) {
  const { events } = space.store;
  const subscribers = new Set<Subscriber>();
  /** Doubts are noted at once and settled before anything more is sent, so no change overtakes a loss of access. */
  const doubted = new Set<Subscriber>();
  let rulesDoubted = false;
  let queue = Promise.resolve();

  function remove(subscriber: Subscriber): void {
    if (!subscribers.delete(subscriber)) return;
    subscriber.end();
    if (subscribers.size > 0) return;
    events.off('records', onRecords).off('project', onProject).off('appUser', onUser);
    events.off('closing', endAll).off('reset', endAll);
    onClose();
  }

  function endAll(): void {
    for (const subscriber of subscribers) remove(subscriber);
  }

  /** One step at a time keeps the order. After a failure, subscribers reconnect and read what they missed. */
  function enqueue(step: () => Promise<void>): Promise<void> {
    queue = queue
      .then(() => (subscribers.size > 0 ? step() : undefined))
      .catch((error) => {
        log.warn({ err: error }, 'live updates failed');
        endAll();
      });
    return queue;
  }

  async function settleDoubts(): Promise<void> {
    while (rulesDoubted || doubted.size > 0) {
      if (rulesDoubted) {
        rulesDoubted = false;
        if (!isSameSpace(space, await presentSpace())) endAll();
      }
      for (const subscriber of doubted) {
        doubted.delete(subscriber);
        if (subscribers.has(subscriber) && !(await subscriber.isUnchanged())) remove(subscriber);
      }
    }
  }

  async function deliver(changes: RecordsChanged['changes'], audience: Subscriber[]): Promise<void> {
    const ids = changes.filter(({ action }) => action !== 'delete').map(({ id }) => id);
    const read = ids.length > 0 ? await getRecords(space, { kind: 'project-owner' }, collection.name, ids) : [];
    const records = new Map(read.map((record) => [record.id, record]));
    await settleDoubts();
    for (const { action, id, owner } of changes) {
      const record = action === 'delete' ? undefined : records.get(id);
      // It has been deleted since, and that event follows.
      if (action !== 'delete' && !record) continue;
      const views = new Map<string | null, Uint8Array>();
      for (const subscriber of audience) {
        const { actor, view } = subscriber;
        if (!subscribers.has(subscriber) || !allows(collection.access.read, actor, owner)) continue;
        let event = views.get(view);
        if (!event) {
          const data = JSON.stringify({ action, id, record: record && show(record, actor) });
          event = Buffer.from(serverEvent('change', data));
          views.set(view, event);
        }
        subscriber.send(event);
      }
    }
  }

  function onRecords({ projectId, stage, collection: name, changes }: RecordsChanged): void {
    if (projectId !== space.projectId || stage !== space.stage || name !== collection.name) return;
    const audience = [...subscribers];
    enqueue(() => deliver(changes, audience));
  }

  function onProject(projectId: string): void {
    if (projectId !== space.projectId) return;
    rulesDoubted = true;
    enqueue(settleDoubts);
  }

  function onUser(userId: string): void {
    for (const subscriber of subscribers) {
      if (subscriber.actor.kind === 'user' && subscriber.actor.id === userId) doubted.add(subscriber);
    }
    if (doubted.size > 0) enqueue(settleDoubts);
  }

  /** Catches what no event announces: a token's expiry, and whatever changed just before subscribing. */
  function recheck(subscriber: Subscriber): Promise<void> {
    rulesDoubted = true;
    doubted.add(subscriber);
    return enqueue(settleDoubts);
  }

  events.on('records', onRecords).on('project', onProject).on('appUser', onUser);
  // Changes that were missed cannot be sent, but subscribers read again when they reconnect.
  events.on('closing', endAll).on('reset', endAll);
  return {
    remove,
    recheck,
    add(subscriber: Subscriber): Promise<void> {
      subscribers.add(subscriber);
      return recheck(subscriber);
    },
  };
}
