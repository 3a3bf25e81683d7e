import { notify } from './live';
import { bodyOf } from './request';
import { request } from './session';

export type Fields = Record<string, unknown>;

/** What a file field reads as. Its `url` expires, so use it as it comes and never store it. */
export interface StoredFile {
  name: string;
  type: string;
  bytes: number;
  url: string;
}

export type Stored<T = Fields> = T & {
  id: string;
  owner: string | null;
  createdAt: string;
  updatedAt: string;
  /** The records that the references named in `expand` point to; null where one is hidden or gone. */
  expanded?: Record<string, Stored | null>;
};

type Comparison<Value> = { [Test in 'eq' | 'ne' | 'gt' | 'gte' | 'lt' | 'lte']?: Value } & {
  in?: Value[];
  contains?: string;
};

export interface Query<T = Fields> {
  where?: { [Name in keyof Stored<T>]?: Stored<T>[Name] | Comparison<Stored<T>[Name]> };
  /** Field names with commas between, and a minus for descending. The default is `-createdAt`. */
  sort?: string;
  search?: string;
  /** The size of a page. */
  limit?: number;
  total?: boolean;
  expand?: string[];
}

export interface Page<T> {
  records: Stored<T>[];
  nextCursor: string | null;
  total?: number;
}

type Values<T, Extra = never> = {
  [Name in keyof T]?: T[Name] | null | (StoredFile extends T[Name] ? Blob : number extends T[Name] ? Extra : never);
};

/** Adds to a number on the server, so that two people's changes both count. */
export const increment = (by = 1) => ({ $increment: by });

function pathOf(collection: string, id?: string, query: object = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query))
    if (value && String(value)) search.set(name, name === 'where' ? JSON.stringify(value) : String(value));
  const path = (id === undefined ? [collection] : [collection, id]).map(encodeURIComponent).join('/');
  return `data/${path}?${search}`.replace(/\?$/, '');
}

function encode(fields: object): object {
  const entries = Object.entries(fields);
  if (!entries.some(([, value]) => value instanceof Blob)) return fields;
  const form = new FormData();
  form.set('$data', JSON.stringify(Object.fromEntries(entries.filter(([, value]) => !(value instanceof Blob)))));
  for (const [name, value] of entries) {
    // A file input with nothing chosen gives a file with no name, which must not replace the stored one.
    const isUnchosen = value instanceof File && value.name === '' && value.size === 0;
    if (value instanceof Blob && !isUnchosen) form.set(name, value);
  }
  return form;
}

const recordOf = async <T>(response: Response) => (await bodyOf<{ record: Stored<T> }>(response)).record;

/** Hooks refetch after a refusal too, since a conflict means that what they show is out of date. */
function write<T>(method: string, collection: string, id?: string, fields?: object): Promise<Stored<T>> {
  return request(pathOf(collection, id), { method, body: fields && encode(fields) })
    .then(recordOf<T>)
    .finally(() => notify(collection));
}

export const listRecords = <T = Fields>(collection: string, query: Query<T> & { cursor?: string | null } = {}) =>
  request(pathOf(collection, undefined, query)).then(bodyOf<Page<T>>);

export const getRecord = <T = Fields>(collection: string, id: string, { expand }: Pick<Query, 'expand'> = {}) =>
  request(pathOf(collection, id, { expand })).then(recordOf<T>);

export const createRecord = <T = Fields>(collection: string, fields: NoInfer<Values<T>>) =>
  write<T>('POST', collection, undefined, fields);

/** With `expect`, it is refused with the code `conflict` unless the record still has those values. */
export const updateRecord = <T = Fields>(
  collection: string,
  id: string,
  fields: NoInfer<Values<T, ReturnType<typeof increment>>>,
  { expect }: { expect?: NoInfer<Partial<Stored<T>>> } = {},
) => write<T>('PATCH', collection, id, { ...fields, $expect: expect });

export const deleteRecord = <T = Fields>(collection: string, id: string) => write<T>('DELETE', collection, id);
