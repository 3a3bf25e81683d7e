import type { Field } from '../../core/backend.ts';
import { refuseIntricateJson } from '../../core/json-size.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { type DateOrder, dateOrderOf, readDate } from './dates.ts';
import { type DecimalMark, decimalMarkOf, readNumber } from './numbers.ts';
import type { Table } from './table.ts';
import { markAsText, unmark } from './text.ts';

/** What a person says about a file whose cells leave it open. */
export interface Conventions {
  decimalMark?: DecimalMark;
  dateOrder?: DateOrder;
}

const truths = new Map([
  ...['true', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

/** A value may be older than its field's type, so its own type decides what is marked as text. */
export function cellOf(type: Field['type'], value: unknown): string | null {
  if (value === null || value === undefined) return null;
  if (type === 'json') return markAsText(JSON.stringify(value));
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return type === 'date' && /^\d{4}-\d\d-\d\d/.test(value) ? value : markAsText(value);
  return markAsText(type === 'file' ? String((value as { name?: unknown }).name) : JSON.stringify(value));
}

/** Reads the cells of one column, each in the light of the others. */
export function columnReader(table: Table, name: string, field: Field, conventions: Conventions) {
  const column = () => table.rows.flatMap(({ cells }) => cells.get(name) || []);
  const mark =
    field.type === 'number' ? (conventions.decimalMark ?? decimalMarkOf(column(), table.delimiter)) : undefined;
  const order = field.type === 'date' ? (conventions.dateOrder ?? dateOrderOf(column())) : undefined;

  return (cell: string | null): unknown => {
    if (cell === null) return null;
    const text = unmark(cell);
    if (field.type === 'text' || field.options?.includes(text)) return text;
    const word = text.trim();
    if (word === '') return null;
    if (field.type === 'number') return readNumber(name, word, mark);
    if (field.type === 'date') return readDate(name, word, order);
    if (field.type === 'boolean') return truths.get(word.toLowerCase()) ?? refuse(name, cell, 'TRUE or FALSE');
    if (field.type === 'json') return readJson(name, word);
    const plain = (choice: string) => choice.normalize().toLowerCase();
    const choices = field.options?.filter((choice) => plain(choice) === plain(word));
    return choices?.length === 1 ? choices[0] : word;
  };
}

function readJson(name: string, text: string): unknown {
  refuseIntricateJson(Buffer.from(text), name);
  try {
    return JSON.parse(text);
  } catch {
    return refuse(name, text, 'JSON');
  }
}

function refuse(name: string, cell: string, wanted: string): never {
  throw new Refusal('invalid_input', `${name} has ${quote(cell)}, which is not ${wanted}: correct it.`);
}
