import { stringify } from 'csv-stringify/sync';
import { listRecords } from '../../backend/records/read.ts';
import { type Field, type Stage, serverFields } from '../../core/backend.ts';
import type { Project } from '../../store/schema.ts';
import type { Store } from '../../store/store.ts';
import { eachUserPage } from '../export-data.ts';
import { findCollection, type OwnedCollection, projectOwner, requireSpace, usersName } from '../owner-space.ts';
import { cellOf } from './cells.ts';

type Column = [name: string, type: Field['type']];

const userColumns: Column[] = [
  ['id', 'reference'],
  ['email', 'text'],
  ['role', 'select'],
  ['createdAt', 'date'],
];

/** Quoted are an empty text, and whatever another region's separator would split. */
const linesOf = (rows: (string | null)[][]) =>
  Buffer.from(stringify(rows, { record_delimiter: '\r\n', quoted_match: [/^$/, /[;\t\r\n]|^\s|\s$/] }));

/** A collection's records, or the app's users, oldest first. */
export async function exportCsv(store: Store, project: Project, stage: Stage, name: string) {
  if (name === usersName) return csvOf(userColumns, eachUserPage((await requireSpace(store, project, stage)).space));
  const owned = await findCollection(store, project, stage, name);
  const [id, ...others] = serverFields.map((field): Column => [field, field.endsWith('At') ? 'date' : 'reference']);
  const declared = [...owned.collection.fields].map(([field, { type }]): Column => [field, type]);
  return csvOf([id as Column, ...declared, ...others], eachPage(owned));
}

async function* csvOf(columns: Column[], pages: AsyncIterable<object[]>) {
  // Without the byte-order mark, Excel reads UTF-8 as the region's old code page.
  yield Buffer.concat([Buffer.from('\uFEFF'), linesOf([columns.map(([name]) => name)])]);
  for await (const page of pages) {
    yield linesOf(page.map((record) => columns.map(([name, type]) => cellOf(type, Reflect.get(record, name)))));
  }
}

async function* eachPage({ space, collection }: OwnedCollection) {
  let cursor: string | undefined;
  do {
    const page = await listRecords(space, projectOwner, collection.name, { sort: 'createdAt', limit: 100, cursor });
    yield page.records;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
