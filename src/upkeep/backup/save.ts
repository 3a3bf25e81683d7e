import { existsSync, statSync } from 'node:fs';
import { sql } from 'kysely';
import { productVersion } from '../../core/package-root.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Settings } from '../../core/settings.ts';
import { refuseNewerFormat } from '../../store/migrate.ts';
import type { Database, Engine } from '../../store/schema.ts';
import { secretInUse, servedWithOther } from '../../store/secret.ts';
import { openStore, type Store, sqliteFile } from '../../store/store.ts';
import { isBackup, type Line, type Value, writeLines } from './file.ts';
import { formatIn, ownTables, type Table, untyped } from './tables.ts';

type Row = Record<string, unknown>;

/** Neither keeps a writer waiting. */
const beginSnapshot = { sqlite: 'begin deferred', postgres: 'begin isolation level repeatable read read only' };

const nothingHere = () =>
  new Refusal(
    'not_found',
    "There is no installation here to back up: use the server's SETHERION_DATA_DIR or SETHERION_DATABASE_URL.",
  );

function neutral(value: unknown): Value {
  if (value instanceof Uint8Array) {
    return { base64: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64') };
  }
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'boolean' ? Number(value) : (value as Value);
}

async function* rowsOf(db: Database, engine: Engine, { name, columns }: Table): AsyncGenerator<Row> {
  const selected = columns.map(({ name, dataType }) =>
    (dataType === 'jsonb' ? sql`cast(${sql.id(name)} as text)` : sql.id(name)).as(name),
  );
  const query = untyped(db).selectFrom(name).select(selected);
  if (engine === 'sqlite') return yield* query.stream();

  // A row with content can be as large as a file.
  const atOnce = columns.some((column) => column.name === 'content') ? 1 : 200;
  await sql`declare "backup" no scroll cursor for ${query}`.execute(db);
  for (;;) {
    const { rows } = await sql<Row>`fetch ${sql.lit(atOnce)} from "backup"`.execute(db);
    if (rows.length === 0) break;
    yield* rows;
  }
  await sql`close "backup"`.execute(db);
}

async function* linesOf(db: Database, { engine, secret: given }: Store): AsyncGenerator<Line> {
  const format = await formatIn(db, engine);
  if (format === 0) throw nothingHere();
  refuseNewerFormat(format);
  const secret = await secretInUse(db, given);
  if (await servedWithOther(db, secret)) {
    throw new Refusal(
      'conflict',
      "The server has another secret, without which a backup is not whole: run this with the server's SETHERION_SECRET.",
    );
  }
  yield { setherion: 'backup', format, release: productVersion, createdAt: new Date().toISOString(), secret };
  for (const table of await ownTables(db, engine, format)) {
    const columns = table.columns.map(({ name }) => name);
    yield { table: table.name, columns };
    for await (const row of rowsOf(db, engine, table)) yield columns.map((column) => neutral(row[column]));
  }
  yield { end: true };
}

async function refuseOtherFile(file: string): Promise<void> {
  const there = statSync(file, { throwIfNoEntry: false });
  if (!there || (there.isFile() && (there.size === 0 || (await isBackup(file))))) return;
  throw new Refusal('conflict', `${file} exists and is not a backup: name a new file.`);
}

/** Writes the installation as it is at one moment, in the format that it has: an older one is not migrated. */
export async function saveBackup(settings: Settings, file: string, signal?: AbortSignal): Promise<void> {
  if (!settings.databaseUrl && !existsSync(sqliteFile(settings.dataDir))) throw nothingHere();
  await refuseOtherFile(file);
  const store = await openStore(settings, { asItIs: true });
  try {
    await store.db.connection().execute(async (snapshot) => {
      await sql.raw(beginSnapshot[store.engine]).execute(snapshot);
      await writeLines(file, linesOf(snapshot, store), signal);
    });
  } finally {
    // Which ends the snapshot too.
    await store.close();
  }
}
