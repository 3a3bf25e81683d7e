import type { Collection, Field } from '../../core/backend.ts';
import { isoTime } from '../../core/time.ts';
import type { RecordRow } from '../../store/record-schema.ts';
import type { StoredFile } from './upload.ts';

export interface AppRecord {
  id: string;
  owner: string | null;
  createdAt: string;
  updatedAt: string;
  [field: string]: unknown;
}

export type Values = Record<string, unknown>;

/** A row with its JSON parsed. */
export interface Stored extends RecordRow {
  values: Values;
}

export function parseRow({ moment, id, owner, updatedAt, data }: RecordRow): Stored {
  return { moment, id, owner, updatedAt, data, values: JSON.parse(data) };
}

const filePrefix = 'file:';

/** Files are kept apart, or a JSON field that became a file field could name any blob. */
export function slotOf(name: string, type: Field['type']): string {
  return type === 'file' ? filePrefix + name : name;
}

export function filesIn(values: Values): [field: string, file: StoredFile][] {
  return Object.keys(values)
    .filter((slot) => slot.startsWith(filePrefix))
    .map((slot) => [slot.slice(filePrefix.length), values[slot] as StoredFile]);
}

const storedDate = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d\.\d{3}Z)?$/;

/** A value as a field of this type shows it. One that another type left and this cannot show is null, and stays stored. */
export function valueIn(values: Values, name: string, type: Field['type']): unknown {
  const slot = slotOf(name, type);
  const value = Object.hasOwn(values, slot) ? values[slot] : null;
  switch (type) {
    case 'json':
    case 'file':
      return value;
    case 'boolean':
      return typeof value === 'boolean' ? value : null;
    case 'number':
      if (typeof value === 'string') return /^-?\d{1,15}(\.\d+)?$/.test(value) ? Number(value) : null;
      return typeof value === 'number' ? value : null;
    case 'date':
      return typeof value === 'string' && storedDate.test(value) && !Number.isNaN(Date.parse(value)) ? value : null;
    default:
      return typeof value === 'object' ? null : String(value);
  }
}

function serverValuesOf({ id, owner, moment, updatedAt }: Stored): AppRecord {
  return { id, owner, createdAt: isoTime(Math.floor(moment / 1000)), updatedAt: isoTime(updatedAt) };
}

export function recordOf({ fields }: Collection, stored: Stored): AppRecord {
  const record = serverValuesOf(stored);
  for (const [name, { type }] of fields) record[name] = valueIn(stored.values, name, type);
  return record;
}

/** With every value as it is stored, declared or not. A file whose name another value has is under `file:NAME`. */
export function wholeRecordOf(stored: Stored): AppRecord {
  const record: AppRecord = { ...serverValuesOf(stored), ...stored.values };
  for (const [name, file] of filesIn(stored.values)) {
    if (Object.hasOwn(record, name)) continue;
    record[name] = file;
    delete record[slotOf(name, 'file')];
  }
  return record;
}
