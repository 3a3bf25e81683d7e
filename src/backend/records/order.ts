import type { Collection } from '../../core/backend.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Column, columnKey, columnOf, createdAt, type Key } from './keys.ts';
import type { Stored } from './stored.ts';

/** It ends with `createdAt`, in which no two records are equal. */
export type Order = (Column & { descending: boolean })[];

/** A record's keys, one for each column of an order. */
export type Place = Key[];

/** Without repeats, and ending with `last` or at an earlier `createdAt`, after which nothing is left to decide. */
export function decisive<Entry extends Column>(columns: Entry[], last: Entry): Entry[] {
  const all = [...columns, last].filter(({ name }, at, list) => list.findIndex((other) => other.name === name) === at);
  return all.slice(0, all.findIndex(({ name }) => name === createdAt.name) + 1);
}

export function readSort(collection: Collection, sort = ''): Order {
  const terms = (sort.trim() || '-createdAt').split(',').map((term) => term.trim());
  const most = limits.app.query.sortFields;
  if (terms.length > most) throw new Refusal('invalid_input', `"sort" has too many fields: name at most ${most}.`);
  const order = terms.map((term) => ({ ...columnOf(collection, term.replace(/^-/, '')), descending: term[0] === '-' }));
  return decisive(order, { ...createdAt, descending: order.at(-1)?.descending === true });
}

export function placeOf(order: Order, stored: Stored): Place {
  return order.map((column) => columnKey(stored, column));
}

export function comparePlaces(order: Order, a: Place, b: Place): number {
  const at = a.findIndex((key, index) => key !== b[index]);
  if (at === -1) return 0;
  return (a[at] as Key) < (b[at] as Key) === order[at]?.descending ? 1 : -1;
}

const nameOf = (order: Order) =>
  order.map(({ name, type, descending }) => `${descending ? '-' : ''}${name}:${type}`).join();

export function cursorOf(order: Order, stored: Stored): string {
  return [nameOf(order), ...placeOf(order, stored)]
    .map((part) => Buffer.from(part, 'latin1').toString('base64url'))
    .join('.');
}

export function readCursor(order: Order, cursor: string): Place {
  const [name, ...place] = cursor.split('.').map((part) => Buffer.from(part, 'base64url').toString('latin1'));
  if (name === nameOf(order) && place.length === order.length) return place;
  throw new Refusal('invalid_input', 'This cursor is not from a list with this sort: start again from the first page.');
}
