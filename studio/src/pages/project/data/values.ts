import type { Output } from '../../../api/operations.ts';

export type Collection = Output<'list_collections'>['collections'][number];
export type DeclaredField = Collection['fields'][number];
export type StoredRecord = Record<string, unknown>;

/** Which app's data, as the operations take it. */
export type Place = { project_id: string; stage: 'live' | 'preview' };

/** A value that came cut short would be saved cut short. */
export const isShortened = (record: StoredRecord | undefined, name: string) =>
  Array.isArray(record?.$shortened) && record.$shortened.includes(name);

/** A value as a form shows it. A text area knows one kind of line end. */
export function typedValue({ type }: DeclaredField, value: unknown): string {
  if (value === null || value === undefined) return '';
  return type === 'json' ? JSON.stringify(value, null, 2) : String(value).replace(/\r\n?/g, '\n');
}

function parseValue({ name, type }: DeclaredField, typed: string): unknown {
  if (typed === '') return null;
  if (type === 'number') return Number(typed);
  if (type === 'boolean') return typed === 'true';
  if (type !== 'json') return type === 'text' || type === 'select' ? typed : typed.trim();
  try {
    return JSON.parse(typed);
  } catch {
    throw new Error(`${name} is not JSON: check its quotes, commas and brackets.`);
  }
}

/** Only what was changed in the form, so that a save leaves the rest, and others' changes to it, alone. */
export function changedValues(fields: DeclaredField[], form: Record<string, string>, record?: StoredRecord) {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const typed = form[inputName(field)];
      const unchanged = typed === undefined || typed === typedValue(field, record ? record[field.name] : field.default);
      return unchanged ? [] : [[field.name, parseValue(field, typed)]];
    }),
  );
}

/** A control named `elements` or `action` would hide the form's own property. */
export const inputName = ({ name }: DeclaredField) => `field-${name}`;
