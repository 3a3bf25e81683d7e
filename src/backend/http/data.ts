import { collectionOf, getRecord, listRecords } from '../records/read.ts';
import { changeRecords, type RecordChange } from '../records/write.ts';
import { readFields } from './body.ts';
import { type Call, ok, refreshed } from './call.ts';
import { hasFileFields, withLinks } from './file-links.ts';
import { readExpand, readListQuery } from './list-query.ts';

function show({ space, host, actor }: Call, name: string, record: object) {
  return withLinks(space, host.origin, actor, collectionOf(space, name), record);
}

async function change(begun: Call, name: string, one: RecordChange, status = 200) {
  const call = await refreshed(begun);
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
    POST: async (call: Call, name: string) => change(call, name, { create: await readFields(call.request) }, 201),
  },
  'data/*/*': {
    async GET(call: Call, name: string, id: string) {
      const record = await getRecord(call.space, call.actor, name, id, readExpand(call.url.searchParams));
      return ok({ record: show(call, name, record) });
    },
    PATCH: async (call: Call, name: string, id: string) =>
      change(call, name, { id, update: await readFields(call.request) }),
    DELETE: (call: Call, name: string, id: string) => change(call, name, { id, delete: true }),
  },
};
