import { hash } from 'node:crypto';
import type { Collection, Field } from '../../core/backend.ts';
import { Refusal } from '../../core/refusal.ts';
import { fold, quote } from '../../core/text.ts';
import { type Stored, valueIn } from './stored.ts';

/**
 * Bytes, one in each character, that sort as their values do. No value's key begins another's, so keys can be joined.
 * Filters, sorting and indexes all compare these, which leaves nothing to an engine's own ideas of order.
 */
export type Key = string;

export interface Column {
  name: string;
  /** `id` and `moment` are the types of the server's fields. */
  type: Field['type'] | 'id' | 'moment';
}

const nullKey: Key = '\x01';
export const leastValue: Key = '\x02';
/** Follows every key that could come after a whole value. */
export const beyond: Key = '\xff';

export const createdAt: Column = { name: 'createdAt', type: 'moment' };
export const owner: Column = { name: 'owner', type: 'id' };
const serverColumns: Column[] = [{ name: 'id', type: 'id' }, owner, createdAt, { name: 'updatedAt', type: 'moment' }];

export function columnOf(collection: Collection, name: string): Column {
  const field = collection.fields.get(name);
  const column = field ? { name, type: field.type } : serverColumns.find((server) => server.name === name);
  if (column) return column;
  throw noSuchField(collection, name);
}

export function noSuchField(collection: Collection, name: string): Refusal {
  const next = collection.fields.size > 0 ? `use one of ${[...collection.fields.keys()].join(', ')}, or ` : '';
  return new Refusal(
    'invalid_input',
    `${quote(collection.name)} has no field ${quote(name)}: ${next}add it to backend.json.`,
  );
}

const scratch = Buffer.alloc(8);

export function numberKey(value: number): Key {
  scratch.writeDoubleBE(Math.abs(value));
  if (value < 0) for (let at = 0; at < 8; at++) scratch[at] = ~scratch.readUInt8(at);
  scratch[0] = value < 0 ? scratch.readUInt8(0) & 0x7f : scratch.readUInt8(0) | 0x80;
  return leastValue + scratch.toString('latin1');
}

/** Postgres refuses an index entry of over 2,700 bytes. Texts that agree this far are told apart by their hash. */
const orderedBytes = 200;

/** Each byte is raised by one, which UTF-8 has room for, so that zero can end the text. */
function spell(text: string): Key {
  const bytes = Buffer.from(text.slice(0, orderedBytes)).subarray(0, orderedBytes);
  for (let at = 0; at < bytes.length; at++) bytes[at] = bytes.readUInt8(at) + 1;
  return `${bytes.toString('latin1')}\0`;
}

/** Case and accents only break ties, but two texts have one key only if they are the same. */
function textKey(text: string): Key {
  const folded = fold(text.slice(0, 2 * orderedBytes));
  const whole = Buffer.byteLength(text) <= orderedBytes && text.isWellFormed();
  const rest = whole ? '\0' : `\x01${hash('sha256', JSON.stringify(text), 'buffer').toString('latin1', 0, 16)}`;
  return leastValue + spell(folded) + spell(folded === text ? '' : text) + rest;
}

export const isDay = (date: string) => date.length === 10;

export function valueKey(type: Column['type'], value: unknown): Key {
  if (value === null) return nullKey;
  switch (type) {
    case 'number':
    case 'moment':
      return numberKey(value as number);
    case 'boolean':
      return leastValue + (value ? '1' : '0');
    case 'date':
      // A day comes just before its first instant.
      return numberKey(Date.parse(value as string) + (isDay(value as string) ? 0 : 0.5));
    case 'json':
    case 'file':
      return textKey(JSON.stringify(value));
    default:
      return textKey(value as string);
  }
}

export function columnValue(stored: Stored, { name, type }: Column): unknown {
  if (type === 'id') return name === 'id' ? stored.id : stored.owner;
  if (type === 'moment') return name === 'createdAt' ? stored.moment : stored.updatedAt * 1000;
  return valueIn(stored.values, name, type);
}

export function columnKey(stored: Stored, column: Column): Key {
  return valueKey(column.type, columnValue(stored, column));
}

export function recordKey(stored: Stored, columns: Column[]): Key {
  return columns.map((column) => columnKey(stored, column)).join('');
}

export const bytesOf = (key: Key): Uint8Array => Buffer.from(key, 'latin1');
