import type { Node } from 'jsonc-parser';
import { accessRules, actions, type Collection, type Field, type Index, serverFields } from '../core/backend.ts';
import { limits } from '../core/limits.ts';
import { quote } from '../core/text.ts';
import { checkFieldName, readField, readGivenValue } from './backend-file-fields.ts';
import type { Reader } from './backend-file-nodes.ts';

const privateAccess: Collection['access'] = { read: 'owner', create: 'signed-in', update: 'owner', delete: 'owner' };

export function readCollection(reader: Reader, name: string, node: Node, names: string[]): Collection {
  const at = node.parent ?? node;
  if (name.toLowerCase() === 'users') {
    reader.fault(at, "The name users is kept for the app's accounts. Give this collection another, such as profiles.");
  } else if (!/^[a-z][\w-]{0,63}$/i.test(name)) {
    const advice = 'Use up to 64 of A-Z, a-z, 0-9, _ and -, with a letter first.';
    reader.fault(at, `${quote(name)} cannot name a collection. ${advice}`);
  }
  const keys = reader.entries(node, `the collection ${name}`, ['fields', 'access', 'indexes', 'seed']);

  const faultsBefore = reader.faults.length;
  const declared = reader.entries(keys.get('fields'), `the fields of ${name}`);
  if (declared.size > limits.app.fieldsInCollection) {
    reader.fault(at, `The collection ${name} has over ${limits.app.fieldsInCollection} fields. Remove some.`);
  }
  const fields = new Map<string, Field>();
  for (const [fieldName, value] of declared) {
    checkFieldName(reader, fieldName, value);
    const field = readField(reader, fieldName, value, names);
    if (field) fields.set(fieldName, field);
  }
  // Indexes and seeds would only repeat a mistake in a field.
  const isSound = reader.faults.length === faultsBefore;

  const access = { ...privateAccess };
  const rules = reader.entries(keys.get('access'), `the access of ${name}`, actions);
  for (const action of actions) {
    access[action] = reader.choice(rules.get(action), `the rule to ${action} ${name}`, accessRules) ?? access[action];
  }

  const indexes = isSound ? readIndexes(reader, name, keys.get('indexes'), fields) : [];
  const seed = isSound ? readSeed(reader, { name, fields, indexes }, keys.get('seed')) : [];
  return { name, fields, access, indexes, seed };
}

function readIndexes(reader: Reader, name: string, node: Node | undefined, fields: Collection['fields']): Index[] {
  const what = `an index of ${name}`;
  const sortable = [...fields].filter(([, { type }]) => type !== 'json' && type !== 'file').map(([field]) => field);
  return reader.list(node, `the indexes of ${name}`, limits.app.indexesInCollection).map((entry) => {
    if (entry.type !== 'array' && entry.type !== 'object') {
      reader.fault(entry, 'Write each index as a list of fields, as in "indexes": [["status", "createdAt"]].');
      return { fields: [] };
    }
    const keys =
      entry.type === 'array' ? new Map([['fields', entry]]) : reader.entries(entry, what, ['fields', 'unique']);
    const listed = keys.get('fields');
    if (!listed || listed.children?.length === 0) reader.fault(entry, `List the "fields" of this index of ${name}.`);
    const names = new Set<string>();
    for (const item of reader.list(listed, `the fields of ${what}`, limits.app.fieldsInIndex)) {
      const field = reader.choice(item, `a field in ${what}`, [...sortable, ...serverFields]);
      if (field && names.has(field)) reader.fault(item, `The field ${field} stands twice in ${what}. Keep one.`);
      if (field) names.add(field);
    }
    return { fields: [...names], unique: reader.flag(keys.get('unique'), '"unique"') };
  });
}

function readSeed(reader: Reader, collection: Omit<Collection, 'access' | 'seed'>, node: Node | undefined) {
  const { name, fields, indexes } = collection;
  const uniques = [
    ...[...fields].filter(([, { unique }]) => unique).map(([field]) => [field]),
    ...indexes.filter(({ unique }) => unique).map((index) => index.fields),
  ];
  const taken = new Set<string>();

  return reader.list(node, `the seed of ${name}`, limits.app.seedRecords).map((entry) => {
    const given = reader.entries(entry, `a seed record of ${name}`, [...fields.keys()]);
    const record: Record<string, unknown> = {};
    for (const [fieldName, field] of fields) {
      const value = given.get(fieldName);
      if (
        (field.type === 'file' || field.type === 'reference') &&
        (field.required || (value && value.type !== 'null'))
      ) {
        const advice = `Leave ${fieldName} out and not required, or add these records once the app runs.`;
        reader.fault(value ?? entry, `A seed record cannot hold a ${field.type}. ${advice}`);
      } else if (value) record[fieldName] = readGivenValue(reader, fieldName, field, value);
      else if (field.default !== undefined) record[fieldName] = field.default;
      else if (field.required) reader.fault(entry, `This seed record lacks ${fieldName}, which is required. Add it.`);
    }
    for (const [index, unique] of uniques.entries()) {
      const values = unique.map((field) => record[field] ?? null);
      const key = JSON.stringify([index, values]);
      if (taken.has(key))
        reader.fault(entry, `An earlier seed record has the same ${unique.join(' and ')}. Change one.`);
      if (!values.includes(null)) taken.add(key);
    }
    if (Buffer.byteLength(JSON.stringify(record)) > limits.app.recordBytes) {
      reader.fault(entry, `This seed record is over ${limits.app.recordBytes / 1024} KB. Make it smaller.`);
    }
    return record;
  });
}
