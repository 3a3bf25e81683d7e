import { isDeepStrictEqual } from 'node:util';
import { type Collection, type Field, serverFields } from '../../core/backend.ts';
import { readValue } from '../../core/field-values.ts';
import { isObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { refOf } from '../../core/tree.ts';
import type { Actor } from '../space.ts';
import { noSuchField } from './keys.ts';
import { allows } from './rules.ts';
import { slotOf, type Values, valueIn } from './stored.ts';
import { type StoredFile, Upload } from './upload.ts';

export interface Writer {
  collection: Collection;
  actor: Actor;
  /** Takes the content of each upload, by hash. */
  blobs: Map<string, Uint8Array>;
}

/** What a record that was read has beside its fields, so that it can be sent back whole. */
const ignored = new Set<string>([...serverFields, 'expanded']);

const missing = (name: string) => new Refusal('invalid_input', `${quote(name)} is required: give it a value.`);

function readFile({ blobs }: Writer, name: string, given: unknown, current: unknown): unknown {
  if (given instanceof Upload) {
    const { hash, bytes } = refOf(given.content);
    blobs.set(hash, given.content);
    return { name: given.name, type: given.type, bytes, hash } satisfies StoredFile;
  }
  if (current !== null && isObject(given) && ('url' in given || 'hash' in given)) return current;
  throw new Refusal('invalid_input', `${quote(name)} is a file: upload one from the app, or send null to clear it.`);
}

function readGiven(writer: Writer, name: string, field: Field, given: unknown, current: unknown): unknown {
  if (given === null) return null;
  if (field.type === 'file') return readFile(writer, name, given, current);
  if (field.type !== 'number' || !isObject(given) || !('$increment' in given)) return readValue(name, field, given);
  if (typeof given.$increment !== 'number' || Object.keys(given).length > 1) {
    throw new Refusal(
      'invalid_input',
      `The increment of ${quote(name)} is not a number: write it like {"$increment": 1}.`,
    );
  }
  return readValue(name, field, Number(current) + given.$increment);
}

/**
 * A field that is sent as it reads is left alone. So a record that was read can be sent back without losing what
 * an earlier type stored, and without failing a rule that came later.
 */
function applyFields(writer: Writer, before: Values, given: Values, isNew: boolean): Values {
  const values = { ...before };
  for (const [name, sent] of Object.entries(given)) {
    const field = writer.collection.fields.get(name);
    if (sent === undefined || (!field && ignored.has(name))) continue;
    if (!field) throw noSuchField(writer.collection, name);
    const current = valueIn(before, name, field.type);
    if (!isNew && isDeepStrictEqual(sent, current)) continue;
    const value = readGiven(writer, name, field, sent, current);
    if (isDeepStrictEqual(value, current)) continue;
    if (field.write === 'admin' && !allows('admin', writer.actor, null)) {
      throw new Refusal('forbidden', `Only an admin may set ${quote(name)}: leave it out.`);
    }
    if (value !== null) values[slotOf(name, field.type)] = value;
    else if (field.required) throw missing(name);
    else delete values[slotOf(name, field.type)];
  }
  return values;
}

export function updatedValues(writer: Writer, before: Values, given: Values): Values {
  return applyFields(writer, before, given, false);
}

export function newValues(writer: Writer, given: Values): Values {
  const { fields } = writer.collection;
  const defaults: Values = {};
  for (const [name, field] of fields) {
    if (field.default !== undefined && field.default !== null) defaults[name] = readValue(name, field, field.default);
  }
  const values = applyFields(writer, defaults, given, true);
  for (const [name, { required, type }] of fields) {
    if (required && valueIn(values, name, type) === null) throw missing(name);
  }
  return values;
}
