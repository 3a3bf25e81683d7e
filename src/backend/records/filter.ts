import { isDeepStrictEqual } from 'node:util';
import type { Collection } from '../../core/backend.ts';
import { readValue } from '../../core/field-values.ts';
import { isObject } from '../../core/json.ts';
import { dayMilliseconds, limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { countCharacters, fold, quote } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import {
  beyond,
  type Column,
  columnKey,
  columnOf,
  columnValue,
  isDay,
  type Key,
  leastValue,
  numberKey,
  valueKey,
} from './keys.ts';
import { type Stored, valueIn } from './stored.ts';

/** The keys from `from` up to, but not including, `to`. */
export interface Span {
  from: Key;
  to: Key;
  /** It holds one value, whose key is `from`. */
  single?: boolean;
}

export interface Condition {
  /** The field that it tests, if only one. */
  name?: string;
  /** The spans that hold exactly the matching values, in order. Without them no index can help. */
  spans?: Span[];
  test(stored: Stored): boolean;
}

const operators = ['eq', 'ne', 'gt', 'gte', 'lt', 'lte', 'in', 'contains'];

const invalid = (message: string) => new Refusal('invalid_input', message);

/** A query string holds only text, so text may stand for a number or a boolean. */
function readOperand({ name, type }: Column, value: unknown): unknown {
  if (value === null) return null;
  if (type === 'json') return readValue(name, { type }, value);
  if (type === 'file') throw invalid(`${quote(name)} is a file: compare it with null only.`);
  if (type === 'date' || type === 'moment') return readValue(name, { type: 'date' }, value);
  if (type === 'boolean') return readValue(name, { type }, value === 'true' || (value === 'false' ? false : value));
  if (type === 'number') {
    const numeric = typeof value === 'string' && value.trim() !== '' && Number.isFinite(Number(value));
    return readValue(name, { type }, numeric ? Number(value) : value);
  }
  if (typeof value !== 'string') throw invalid(`${quote(name)} holds text: compare it with text or null.`);
  return value;
}

/** Unlike a filter, this does not let a day stand for its instants, since a move within the day is a change. */
export function holdsExactly(stored: Stored, column: Column, operand: unknown): boolean {
  const value = columnValue(stored, column);
  const shown = column.type === 'moment' ? isoTime(Math.floor(Number(value) / 1000)) : value;
  return isDeepStrictEqual(shown, readOperand(column, operand));
}

/** A day stands for all of its instants, in UTC. */
function spanOf(column: Column, operand: unknown): Span {
  const value = readOperand(column, operand);
  if (typeof value === 'string' && (column.type === 'moment' || (column.type === 'date' && isDay(value)))) {
    const scale = column.type === 'moment' ? 1000 : 1;
    const start = Date.parse(value);
    return { from: numberKey(start * scale), to: numberKey((start + (isDay(value) ? dayMilliseconds : 1)) * scale) };
  }
  const from = valueKey(column.type, value);
  return { from, to: from + beyond, single: true };
}

function choicesOf(column: Column, operand: unknown): Span[] {
  const most = limits.app.query.choices;
  if (!Array.isArray(operand) || operand.length > most) {
    throw invalid(`"in" on ${quote(column.name)} takes a list: give one of at most ${most} values.`);
  }
  const spans: Span[] = [];
  for (const span of operand.map((value) => spanOf(column, value)).sort((a, b) => (a.from < b.from ? -1 : 1))) {
    // What begins inside the span before it is a repeat, or an instant of that day.
    if (span.from >= (spans.at(-1)?.to ?? '')) spans.push(span);
  }
  return spans;
}

function spansOf(column: Column, operator: string, operand: unknown): Span[] {
  if (operator === 'in') return choicesOf(column, operand);
  const span = spanOf(column, operand);
  if (operator === 'eq') return [span];
  if (operator === 'ne') {
    return [
      { from: '', to: span.from },
      { from: span.to, to: beyond },
    ];
  }
  if (span.from < leastValue) throw invalid(`Nothing is above or below null: give ${quote(column.name)} a value.`);
  if (operator === 'gt' || operator === 'gte') return [{ from: operator === 'gt' ? span.to : span.from, to: beyond }];
  return [{ from: leastValue, to: operator === 'lt' ? span.from : span.to }];
}

function readText(what: string, text: unknown): string {
  if (typeof text === 'string' && countCharacters(text) <= limits.queryCharacters) return fold(text);
  throw invalid(`${what} takes text: give at most ${limits.queryCharacters} characters.`);
}

function containing(column: Column, operand: unknown): Condition['test'] {
  if (column.type === 'json') {
    const wanted = JSON.stringify(readOperand(column, operand));
    return (stored) => {
      const list = columnValue(stored, column);
      return Array.isArray(list) && list.some((entry) => JSON.stringify(entry) === wanted);
    };
  }
  if (column.type !== 'text' && column.type !== 'select') {
    throw invalid(`"contains" works on text and on JSON lists: use another operator on ${quote(column.name)}.`);
  }
  const part = readText('"contains"', operand);
  return (stored) => {
    const text = columnValue(stored, column);
    return text !== null && fold(text as string).includes(part);
  };
}

export function conditionOf(column: Column, operator: string, operand: unknown): Condition {
  if (!operators.includes(operator)) {
    throw invalid(`${quote(operator)} on ${quote(column.name)} is no operator: use one of ${operators.join(', ')}.`);
  }
  if (operator === 'contains') return { test: containing(column, operand) };
  const spans = spansOf(column, operator, operand);
  return {
    name: column.name,
    spans,
    test(stored) {
      const key = columnKey(stored, column);
      return spans.some(({ from, to }) => key >= from && key < to);
    },
  };
}

export function readWhere(collection: Collection, where: unknown = {}): Condition[] {
  if (!isObject(where)) throw invalid('"where" is not an object: write it like {"status": "open"}.');
  return Object.entries(where).flatMap(([name, test]) => {
    const column = columnOf(collection, name);
    const tests = isObject(test) ? Object.entries(test) : [['eq', test] as const];
    return tests.map(([operator, operand]) => conditionOf(column, operator, operand));
  });
}

/** Every word must occur in one of the text or select fields. */
export function readSearch({ fields }: Collection, search = ''): Condition[] {
  const words = search === '' ? null : readText('"search"', search).match(/\S+/g);
  if (!words) return [];
  const names = [...fields].filter(([, { type }]) => type === 'text' || type === 'select').map(([name]) => name);
  const test = ({ values }: Stored) => {
    const text = fold(names.map((name) => valueIn(values, name, 'text') ?? '').join('\n'));
    return words.every((word) => text.includes(word));
  };
  return [{ test }];
}
