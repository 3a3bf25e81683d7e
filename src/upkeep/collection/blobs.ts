import { sql } from 'kysely';
import { dayMilliseconds } from '../../core/limits.ts';
import { readCheckpoint } from '../../edits/journal.ts';
import { locksRows } from '../../store/blobs.ts';
import type { Database } from '../../store/schema.ts';
import { type Pass, rowsInStep } from './pass.ts';

/** Every column that names a blob. Each has an index. */
export const blobReferences = [
  ['sourceFiles', 'hash'],
  ['siteFiles', 'hash'],
  ['versions', 'pins'],
  ['recordFiles', 'hash'],
  ['runPictures', 'hash'],
  ['thumbnails', 'hash'],
  ['passes', 'thumbnailHash'],
] as const;

/** Far longer than a signed link lasts, or a request that has read a reference and not yet its content. */
const graceMilliseconds = dayMilliseconds;

/** A blob can be 25 MB. */
const deletionsInStep = 10;

const isReferenced = (hash: 'blobs.hash' | 'unusedBlobs.hash') =>
  sql<boolean>`(${sql.join(
    blobReferences.map(
      ([table, column]) =>
        sql`exists (select 1 from ${sql.id(table)} where ${sql.id(table, column)} = ${sql.ref(hash)})`,
    ),
    sql` or `,
  )})`;

/** The files of running edits' drafts. One that is saved later goes through `writeBlobs`, which takes its mark away. */
async function hashesInDrafts({ store: { db }, pause }: Pass): Promise<Set<string>> {
  const hashes = new Set<string>();
  for (const { runId } of await db.selectFrom('runCheckpoints').select('runId').execute()) {
    for (const { ref } of (await readCheckpoint(db, runId))?.draft.files ?? []) if (ref) hashes.add(ref.hash);
    await pause();
  }
  return hashes;
}

/** Gives `step` every hash in a table, some at a time. */
async function walk(
  pass: Pass,
  table: 'blobs' | 'unusedBlobs',
  size: number,
  step: (hashes: string[]) => Promise<unknown>,
) {
  const inOrder = pass.store.db.selectFrom(table).select('hash').orderBy('hash').limit(size);
  for (let after: string | undefined = ''; after !== undefined; await pass.pause()) {
    const hashes: string[] = (await inOrder.where('hash', '>', after).execute()).map(({ hash }) => hash);
    if (hashes.length > 0) await step(hashes);
    after = hashes.at(-1);
  }
}

/** A blob that a writer holds is passed over. The others are judged only once they are locked, so no commit is missed. */
async function sweep(transaction: Database, marked: string[], inDrafts: Set<string>, now: number): Promise<void> {
  const query = transaction.selectFrom('blobs').select('hash').where('hash', 'in', marked);
  const locked = (await (locksRows(transaction) ? query.forUpdate().skipLocked() : query).execute()).map(
    ({ hash }) => hash,
  );
  if (locked.length === 0) return;
  const drafted = locked.filter((hash) => inDrafts.has(hash));
  await transaction
    .deleteFrom('unusedBlobs')
    .where('hash', 'in', locked)
    .where(({ or, eb }) => or([isReferenced('unusedBlobs.hash'), ...drafted.map((hash) => eb('hash', '=', hash))]))
    .execute();
  const due = transaction
    .selectFrom('unusedBlobs')
    .select('hash')
    .where('hash', 'in', locked)
    .where('since', '<', now - graceMilliseconds);
  await transaction.deleteFrom('blobs').where('hash', 'in', due).execute();
}

function mark(db: Database, hashes: string[], now: number) {
  const unused = db
    .selectFrom('blobs')
    .select(['hash', sql<number>`cast(${now} as bigint)`.as('since')])
    .where('hash', 'in', hashes)
    .where(({ not }) => not(isReferenced('blobs.hash')));
  return db
    .insertInto('unusedBlobs')
    .columns(['hash', 'since'])
    .expression(unused)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** One pass marks a blob that nothing refers to, and a pass a day later deletes it unless it was used in between. */
export async function collectBlobs(pass: Pass): Promise<void> {
  const { store, now } = pass;
  const inDrafts = await hashesInDrafts(pass);
  await walk(pass, 'unusedBlobs', deletionsInStep, (marked) =>
    store.db.transaction().execute((transaction) => sweep(transaction, marked, inDrafts, now)),
  );
  await walk(pass, 'blobs', rowsInStep, (hashes) => mark(store.db, hashes, now));
}
