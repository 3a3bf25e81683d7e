import type { Field } from './backend.ts';
import { limits } from './limits.ts';
import { Refusal } from './refusal.ts';
import { clip, count, countCharacters, quote } from './text.ts';

const deepestJson = limits.json.levelsInField;
const longestId = 64;

const isoDate = /^(\d{4}-\d\d-\d\d)(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/;

type Refuse = (cause: string) => never;

/** The form in which a value is stored: null when it is unset. */
export function readValue(name: string, field: Field, value: unknown): unknown {
  const refuse: Refuse = (cause) => {
    throw new Refusal('invalid_input', `The field ${name} ${cause}.`);
  };
  // A form's empty input is an empty text, whatever the field's type.
  const isBlank = typeof value === 'string' && value.trim() === '';
  const keepsBlank = (field.type === 'text' || field.type === 'json') && !field.required;
  if (value === undefined || value === null || (isBlank && !keepsBlank)) {
    return field.required ? refuse('is required: give it a value') : null;
  }
  const wrong = (wanted: string) => refuse(`cannot be ${show(value)}: give ${wanted}`);

  switch (field.type) {
    case 'text':
      if (typeof value !== 'string') return wrong('a text');
      checkText(value, refuse);
      checkBounds(countCharacters(value), field, (amount) => count(amount, 'character'), refuse);
      return value;
    case 'number':
      if (typeof value !== 'number' || !Number.isFinite(value)) return wrong('a number');
      checkBounds(value, field, String, refuse);
      return value === 0 ? 0 : value;
    case 'boolean':
      return typeof value === 'boolean' ? value : wrong('true or false');
    case 'date':
      return readDate(value, wrong);
    case 'select':
      if (typeof value === 'string' && field.options?.includes(value)) return value;
      return wrong(`one of ${clip((field.options ?? []).map(quote).join(', '), 300)}`);
    case 'reference':
      if (typeof value === 'string' && value.length <= longestId && /^[\w-]+$/.test(value)) return value;
      return wrong(`the id of a record in ${field.collection}`);
    case 'json':
      checkJson(value, 0, refuse);
      return value;
    case 'file':
      return wrong('a file, as an upload');
  }
}

function show(value: unknown): string {
  if (typeof value === 'string') return `the text ${quote(value)}`;
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return String(value);
}

function checkBounds(amount: number, { min, max }: Field, say: (amount: number) => string, refuse: Refuse): void {
  if (min !== undefined && amount < min) refuse(`cannot be ${say(amount)}: give at least ${say(min)}`);
  if (max !== undefined && amount > max) refuse(`cannot be ${say(amount)}: give at most ${say(max)}`);
}

/** Postgres can store neither, and both engines must take the same values. */
function checkText(text: string, refuse: Refuse): void {
  if (text.includes('\0') || !text.isWellFormed()) {
    refuse('holds a NUL character or half of a surrogate pair: take that out');
  }
}

function checkJson(value: unknown, depth: number, refuse: Refuse): void {
  if (typeof value === 'string') checkText(value, refuse);
  if (typeof value === 'number' && !Number.isFinite(value)) refuse('holds a number that is too large: send it as text');
  if (typeof value !== 'object' || value === null) return;
  if (depth >= deepestJson) refuse(`is nested over ${deepestJson} levels deep: make it flatter`);
  for (const [key, inner] of Object.entries(value)) {
    checkText(key, refuse);
    checkJson(inner, depth + 1, refuse);
  }
}

function readDate(value: unknown, wrong: Refuse): string {
  const [text, day, zone] = (typeof value === 'string' && isoDate.exec(value.trim())) || [];
  // Date would turn 30 February into a day of March.
  if (!text || !day || !new Date(day).toJSON()?.startsWith(day)) {
    return wrong('a date such as 2030-01-31, or a time such as 2030-01-31T09:30:00Z');
  }
  if (text === day) return day;
  if (!zone) return wrong('the time with its zone, as toISOString() does');
  const instant: string | null = new Date(text.replace(' ', 'T')).toJSON();
  return instant && isoDate.test(instant) ? instant : wrong('a real time zone, and a year from 0000 to 9999');
}
