import { limits } from '../../core/limits.ts';
import { writeBlobs } from '../../store/blobs.ts';
import type { Space } from '../space.ts';
import { saveRevisions } from './save.ts';
import { rowsOf, setsOf, withSet } from './sets.ts';
import { filesIn, parseRow, type Stored, slotOf } from './stored.ts';

const { copy } = limits.app;
const recordsInStep = 50;

async function newestOf({ store }: Space, setId: number, mostBytes: number): Promise<Stored[]> {
  const records: Stored[] = [];
  let bytes = 0;
  while (records.length < copy.recordsInCollection) {
    const rows = await rowsOf(store.db, setId)
      .where('moment', '<', records.at(-1)?.moment ?? Number.MAX_SAFE_INTEGER)
      .orderBy('moment', 'desc')
      .limit(recordsInStep)
      .execute();
    for (const row of rows) {
      bytes += row.data.length;
      if (bytes > mostBytes) return records;
      records.push(parseRow(row));
    }
    if (rows.length < recordsInStep) break;
  }
  return records;
}

/** Fills an empty space with each collection's newest records, and as many of their files as fit. `from` is only read. */
export async function copyRecords(from: Space, to: Space): Promise<void> {
  const stored = await setsOf(from.store.db, from.projectId, from.stage).execute();
  const sets = stored.filter(({ name }) => to.definition.collections.has(name));
  let roomForFiles: number = copy.uploadsBytes;
  for (const { id, name, seeded, lastMoment } of sets) {
    const records = await newestOf(from, id, copy.bytes / sets.length);
    const hashes: string[] = [];
    for (const record of records) {
      for (const [field, { hash, bytes }] of filesIn(record.values)) {
        if (bytes <= roomForFiles) {
          roomForFiles -= bytes;
          hashes.push(hash);
        } else {
          delete record.values[slotOf(field, 'file')];
          record.data = JSON.stringify(record.values);
        }
      }
    }
    const blobs = await from.store.readBlobs(hashes);
    await withSet(to, name, async (open) => {
      Object.assign(open.set, { seeded, lastMoment: Math.max(lastMoment, records[0]?.moment ?? 0) });
      await writeBlobs(open.db, blobs);
      await saveRevisions(
        open,
        records.map((after) => ({ after })),
      );
    });
  }
}
