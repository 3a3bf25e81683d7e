import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import { getRecord, listRecords } from '../../src/backend/records/read.ts';
import { changeRecords } from '../../src/backend/records/write.ts';
import { readBackendFile } from '../../src/build/backend-file.ts';
import { readSettings } from '../../src/core/settings.ts';
import { openStore } from '../../src/store/store.ts';
import { useSetherion } from './server.js';

export const projectOwner = { kind: 'project-owner' };
export const visitor = { kind: 'visitor' };
export const newUser = (admin = false) => ({ kind: 'user', id: randomUUID(), admin });
export const openToAll = { read: 'anyone', create: 'anyone', update: 'anyone', delete: 'anyone' };

/** A real project's database, under whichever `backend.json` a test gives. */
export function useRecords() {
  const server = useSetherion();
  let collections = 0;
  const records = {
    server,
    newName: () => `things${++collections}`,

    space(declared, stage = 'live') {
      const { definition, ...mistakes } = readBackendFile(JSON.stringify({ collections: declared }));
      if (!definition) throw new Error(JSON.stringify(mistakes));
      return { store: records.store, projectId: records.projectId, stage, definition };
    },

    /** `redefine` gives the same collection as another version of the app declares it. */
    collection(declared, name = records.newName(), others = {}) {
      const space = records.space({ ...others, [name]: { access: openToAll, ...declared } });
      const change = (changes, actor = visitor) => changeRecords(space, actor, name, changes);
      return {
        name,
        space,
        change,
        redefine: (next) => records.collection(next, name, others),
        create: async (create, actor) => (await change([{ create }], actor))[0],
        createAll: (all, actor) =>
          change(
            all.map((create) => ({ create })),
            actor,
          ),
        update: async (id, update, actor) => (await change([{ id, update }], actor))[0],
        get: (id, actor = visitor, expand = []) => getRecord(space, actor, name, id, expand),
        list: (query, actor = visitor) => listRecords(space, actor, name, query),
        values: async (field, query, actor = visitor) =>
          (await listRecords(space, actor, name, query)).records.map((record) => record[field]),
      };
    },
  };
  beforeAll(async () => {
    records.projectId = (await server.owner.project()).id;
    records.store = await openStore(readSettings(server.installation.env));
  });
  afterAll(() => records.store?.close());
  return records;
}
