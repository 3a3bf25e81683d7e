import type { Collection } from '../../core/backend.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { collectionOf, getRecord, listRecords } from '../records/read.ts';
import { requireAccess, userIdOf } from '../records/rules.ts';
import { Upload } from '../records/upload.ts';
import { changeRecords, type RecordChange } from '../records/write.ts';
import { dropBody, isForm, readFields } from './body.ts';
import { type Call, ok, refreshed } from './call.ts';
import { hasFileFields, withLinks } from './file-links.ts';
import { readExpand, readListQuery } from './list-query.ts';

function show({ space, host, actor }: Call, name: string, record: object) {
  return withLinks(space, host.origin, actor, collectionOf(space, name), record);
}

/** Anywhere else an upload would be read as JSON, with an entry for each of its bytes. */
function refuseStrayUploads({ fields }: Collection, change: RecordChange): void {
  const given = 'create' in change ? change.create : 'update' in change ? change.update : {};
  for (const [name, value] of Object.entries(given)) {
    if (!(value instanceof Upload) || fields.get(name)?.type === 'file') continue;
    throw new Refusal('invalid_input', `${quote(name)} is not a file field: send the file under the name of one.`);
  }
}

/** A form is large and held in memory, so only someone who may make this write gets that far. */
async function readWrite({ space, actor, request }: Call, name: string, id?: string) {
  if (!isForm(request)) return readFields(request);
  try {
    const owner = id === undefined ? userIdOf(actor) : (await getRecord(space, actor, name, id)).owner;
    requireAccess(collectionOf(space, name), id === undefined ? 'create' : 'update', actor, owner);
  } catch (error) {
    await dropBody(request);
    throw error;
  }
  return readFields(request);
}

async function change(begun: Call, name: string, one: RecordChange, status = 200) {
  const call = await refreshed(begun);
  refuseStrayUploads(collectionOf(call.space, name), one);
  const records = await changeRecords(call.space, call.actor, name, [one]);
  return ok({ record: records.map((record) => show(call, name, record))[0] }, status);
}

export const dataRoutes = {
  'data/*': {
    async GET(call: Call, name: string) {
      const { space, actor, url } = call;
      const query = readListQuery(url.searchParams);
      const page = await listRecords(space, actor, name, query);
      if (query.expand.length === 0 && !hasFileFields(collectionOf(space, name))) return ok(page);
      return ok({ ...page, records: page.records.map((record) => show(call, name, record)) });
    },
    POST: async (call: Call, name: string) => change(call, name, { create: await readWrite(call, name) }, 201),
  },
  'data/*/*': {
    async GET(call: Call, name: string, id: string) {
      const record = await getRecord(call.space, call.actor, name, id, readExpand(call.url.searchParams));
      return ok({ record: show(call, name, record) });
    },
    PATCH: async (call: Call, name: string, id: string) =>
      change(call, name, { id, update: await readWrite(call, name, id) }),
    DELETE: (call: Call, name: string, id: string) => change(call, name, { id, delete: true }),
  },
};
