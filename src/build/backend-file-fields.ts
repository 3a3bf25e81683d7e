import type { Node } from 'jsonc-parser';
import { type Field, fieldTypes, serverFields } from '../core/backend.ts';
import { readValue } from '../core/field-values.ts';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Reader } from './backend-file-nodes.ts';

const fieldKeys = ['type', 'required', 'unique', 'default', 'write', 'options', 'collection', 'min', 'max'];

/** The keys that only some types take. */
const typesByKey: Record<string, Field['type'][]> = {
  unique: ['text', 'number', 'boolean', 'date', 'select', 'reference'],
  default: ['text', 'number', 'boolean', 'date', 'select', 'json'],
  options: ['select'],
  collection: ['reference'],
  min: ['text', 'number'],
  max: ['text', 'number'],
};

export function checkFieldName(reader: Reader, name: string, node: Node): void {
  const at = node.parent ?? node;
  if (serverFields.some((own) => own === name)) {
    reader.fault(at, `The server sets ${name} on every record. Remove this field, or give it another name.`);
  } else if (name === 'expanded' || name in Object.prototype) {
    reader.fault(at, `The name ${name} is reserved. Give this field another name.`);
  } else if (!/^[a-z]\w{0,63}$/i.test(name)) {
    reader.fault(at, `${quote(name)} cannot name a field. Use up to 64 of A-Z, a-z, 0-9 and _, with a letter first.`);
  }
}

/** Undefined if the field has a mistake. */
export function readField(reader: Reader, name: string, node: Node, collections: string[]): Field | undefined {
  const what = `the field ${name}`;
  if (node.type !== 'object') return reader.fault(node, `Write ${what} as an object, such as { "type": "text" }.`);
  const faultsBefore = reader.faults.length;
  const keys = reader.entries(node, what, fieldKeys);
  if (!keys.has('type')) reader.fault(node, `The field ${name} has no "type". Add one of: ${fieldTypes.join(', ')}.`);
  const type = reader.choice(keys.get('type'), `the type of ${name}`, fieldTypes);
  if (!type) return undefined;
  for (const [key, value] of keys) {
    if (typesByKey[key]?.includes(type) !== false) continue;
    reader.fault(
      value,
      `The field ${name} is of type ${type}, which takes no "${key}". Remove that, or change the type.`,
    );
    keys.delete(key);
  }

  const field: Field = {
    type,
    required: reader.flag(keys.get('required'), '"required"'),
    unique: reader.flag(keys.get('unique'), '"unique"'),
    write: reader.choice(keys.get('write'), `who may write ${name}`, ['admin']),
    min: reader.number(keys.get('min'), '"min"'),
    max: reader.number(keys.get('max'), '"max"'),
  };
  if ((field.min ?? -Infinity) > (field.max ?? Infinity)) {
    reader.fault(keys.get('min') ?? node, `The "min" of ${name} is above its "max". Correct one of them.`);
  }
  if (type === 'select') field.options = readOptions(reader, name, keys.get('options'), node);
  if (type === 'reference') field.collection = readTarget(reader, name, keys.get('collection'), node, collections);
  if (reader.faults.length > faultsBefore) return undefined;

  const preset = keys.get('default');
  if (preset) field.default = readGivenValue(reader, name, field, preset) ?? undefined;
  return field;
}

/** A default, or a value in a seed record. */
export function readGivenValue(reader: Reader, name: string, field: Field, node: Node): unknown {
  try {
    return readValue(name, field, reader.data(node, `the value of ${name}`));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return reader.fault(node, error.message);
  }
}

function readOptions(reader: Reader, name: string, node: Node | undefined, field: Node): string[] {
  const options = new Set<string>();
  if (!node || node.children?.length === 0) {
    reader.fault(node ?? field, `The select ${name} has no choices. List them, as in "options": ["new", "done"].`);
  }
  for (const item of reader.list(node, `the options of ${name}`, limits.app.optionsInSelect)) {
    if (item.type !== 'string' || !item.value.trim() || /[\p{Cc}\p{Cs}]/u.test(item.value)) {
      reader.fault(item, `Write each option of ${name} as one line of text, in quotes.`);
    } else if (options.has(item.value)) reader.fault(item, `The option ${quote(item.value)} stands twice. Keep one.`);
    else options.add(item.value);
  }
  return [...options];
}

function readTarget(reader: Reader, name: string, node: Node | undefined, field: Node, collections: string[]) {
  if (!node) return reader.fault(field, `The reference ${name} points nowhere. Add "collection" with a name.`);
  if (node.value !== 'users') return reader.choice(node, `the collection that ${name} points into`, collections);
  return reader.fault(
    node,
    "A reference cannot point to users. Use the record's own owner, or a text with a user's id.",
  );
}
