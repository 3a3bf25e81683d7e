import { getRecords } from '../../backend/records/read.ts';
import { changeRecords } from '../../backend/records/write.ts';
import { serverFields } from '../../core/backend.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { batches } from '../../store/batches.ts';
import { type OwnedCollection, projectOwner } from '../owner-space.ts';
import { type Conventions, cellOf, columnReader } from './cells.ts';
import { type Row, readTable } from './table.ts';
import { unmark } from './text.ts';

type Values = Record<string, unknown>;

const idOf = ({ cells }: Row) => unmark(cells.get('id')?.trim() ?? '');

const atRow = ({ code, message }: Refusal, { number }: Row) =>
  new Refusal(code, `Nothing was imported, because of row ${number}. ${message}`);

/** A row with a stored record's id updates that record, and any other row makes a new one. All rows or none. */
export async function importCsv(owned: OwnedCollection, file: Uint8Array, conventions: Conventions) {
  const { space, collection } = owned;
  const table = readTable(file, [...collection.fields.keys(), ...serverFields]);
  const columns = table.columns.flatMap((name) => {
    const field = collection.fields.get(name);
    if (!field || field.type === 'file') return [];
    return { name, type: field.type, read: columnReader(table, name, field, conventions) };
  });
  const stored = await storedRecords(owned, table.rows);

  const planned = table.rows.flatMap((row) => {
    const id = idOf(row);
    const before = stored.get(id);
    const values: Values = {};
    for (const { name, type, read } of columns) {
      const cell = row.cells.get(name);
      // A spreadsheet saves an empty text and no value alike.
      if (cell === undefined || (before && (cell ?? '') === (cellOf(type, before[name]) ?? ''))) continue;
      try {
        const value = read(cell);
        // A blank takes the field's default, except in an exported row, where it stands for no value.
        if (before ? value !== before[name] : value !== null || id !== '') values[name] = value;
      } catch (error) {
        throw error instanceof Refusal ? atRow(error, row) : error;
      }
    }
    if (before && Object.keys(values).length === 0) return [];
    return { row, change: before ? { id, update: values } : { create: values } };
  });

  refuseTotalsRow(planned);

  const changes = planned.map(({ change }) => change);
  if (changes.length > 0) {
    await changeRecords(space, projectOwner, collection.name, changes).catch((error) => {
      const row = error instanceof Refusal && planned[error.details.index ?? -1]?.row;
      throw row ? atRow(error, row) : error;
    });
  }
  const created = changes.filter((change) => 'create' in change).length;
  return {
    created,
    updated: changes.length - created,
    unchanged: table.rows.length - changes.length,
    ignoredColumns: table.columns.filter((name) => name !== 'id' && !columns.some((column) => column.name === name)),
  };
}

/** A last row that is labelled as a total, and has a column's sum, is seldom meant as a record. */
function refuseTotalsRow(planned: { row: Row; change: { create?: Values } }[]): void {
  const above = planned.map(({ change }) => change.create ?? {});
  const [values, last] = [Object.entries(above.pop() ?? {}), planned.at(-1)];
  const sumOf = (name: string) => above.reduce((sum, record) => sum + Number(record[name] ?? 0), 0);
  const isLabel = (value: unknown) =>
    /^((grand )?totals?|sum|summe|gesamt|totaal|totale):?$/i.test(String(value).trim());
  const isSum = (name: string, value: unknown) => typeof value === 'number' && Math.abs(value - sumOf(name)) < 0.01;
  if (!last || above.length < 2 || !values.some(([, value]) => isLabel(value))) return;
  if (!values.some(([name, value]) => isSum(name, value))) return;
  throw atRow(
    new Refusal('invalid_input', 'It adds up the rows above: remove it, or move it up if it is a record.'),
    last.row,
  );
}

async function storedRecords({ space, collection }: OwnedCollection, rows: Row[]) {
  const rowOfId = new Map<string, number>();
  for (const row of rows.filter(idOf)) {
    const id = idOf(row);
    const sentence = `Row ${rowOfId.get(id)} has the id ${quote(id)} too: empty the id of a row that is a new record.`;
    if (rowOfId.has(id)) throw atRow(new Refusal('invalid_input', sentence), row);
    rowOfId.set(id, row.number);
  }
  const stored = new Map<unknown, Values>();
  for (const ids of batches([...rowOfId.keys()], 100)) {
    for (const record of await getRecords(space, projectOwner, collection.name, ids)) stored.set(record.id, record);
  }
  return stored;
}
