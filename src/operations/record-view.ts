import { z } from 'zod';
import { type Collection, type Stage, stages } from '../core/backend.ts';
import { isObject } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import type { Links } from '../core/links.ts';
import { clip } from '../core/text.ts';
import type { Project } from '../store/schema.ts';
import type { OwnedCollection } from '../transfer/owner-space.ts';
import { text } from './arguments.ts';

type Values = Record<string, unknown>;

export const stage = z.enum(stages).default('live').describe('The published app and the preview keep separate data.');
export const collectionName = text(limits.nameCharacters).describe('As named in backend.json.');
/** An empty `properties` would read to some clients as an object that holds nothing. */
export const anyFields = z.looseObject({}).meta({ properties: undefined, additionalProperties: true });

export const viewRecord = (links: Links, collection: Collection, record: Values) =>
  shortened(withLinks(links, collection, record));

function withLinks(links: Links, { fields }: Collection, record: Values): Values {
  return mapValues(record, (value, field) => {
    if (fields.get(field)?.type !== 'file' || !isObject(value)) return value;
    const { hash, ...file } = value;
    return { ...file, url: links.sign({ hash: String(hash), name: String(file.name) }) };
  });
}

/** A record that no result has room for has its longest values cut, and named under `$shortened`. */
function shortened(record: Values): Values {
  let view = record;
  for (let most: number = limits.pageCharacters; sizeOf(view) > limits.pageCharacters; most = Math.floor(most * 0.7)) {
    const long = Object.keys(record).filter((field) => sizeOf(record[field]) > most);
    const cut = (value: unknown) => clip(typeof value === 'string' ? value : JSON.stringify(value), most);
    view = { ...mapValues(record, (value, field) => (long.includes(field) ? cut(value) : value)), $shortened: long };
  }
  return view;
}

const sizeOf = (value: unknown) => JSON.stringify(value ?? null).length;

const mapValues = (record: Values, change: (value: unknown, field: string) => unknown) =>
  Object.fromEntries(Object.entries(record).map(([field, value]) => [field, change(value, field)]));

/** Says so when no running app shows these records. */
export function unusedNote({ publishedVersion }: Project, stage: Stage, { inUse }: OwnedCollection) {
  if (inUse) return undefined;
  return stage === 'live' && publishedVersion === null
    ? "This is live data, and the app is not published; the preview's data is under the stage preview."
    : `The ${stage} app's backend.json does not have this collection, so the app does not show these records.`;
}
