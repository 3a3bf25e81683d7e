import { sql } from 'kysely';
import { megabyte } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Settings } from '../../core/settings.ts';
import { formatVersion, lockFormat, migrateTo, refuseNewerFormat } from '../../store/migrate.ts';
import type { Database, Engine } from '../../store/schema.ts';
import { adoptSecret } from '../../store/secret.ts';
import { openStore } from '../../store/store.ts';
import { type Heading, isBackup, readLines, type Value } from './file.ts';
import { formatIn, ownTables, type Table, untyped } from './tables.ts';

const inStatement = { rows: 200, bytes: 4 * megabyte };

/** Reads the whole file, so that a bad one is refused before anything is opened. */
async function examine(file: string): Promise<Heading> {
  if (!(await isBackup(file))) {
    throw new Refusal(
      'invalid_input',
      `${file} is not a backup, or its beginning is damaged: name a file as "setherion backup" wrote it.`,
    );
  }
  const lines = readLines(file);
  const heading = (await lines.next()).value as Heading;
  if (heading.format > formatVersion) {
    await lines.return(undefined);
    throw new Refusal(
      'invalid_input',
      `${file} has format ${heading.format} and this release reads up to ${formatVersion}: upgrade Setherion to ${heading.release} or later.`,
    );
  }
  while (!(await lines.next()).done);
  return heading;
}

/** On SQLite, opening the store as its server has done this. */
async function refuseRunningNodes(db: Database): Promise<void> {
  const { rows } = await sql`select from pg_stat_activity
    where datname = current_database() and application_name like 'setherion %'`.execute(db);
  if (rows.length > 0)
    throw new Refusal('conflict', 'A Setherion server is using this database: stop every node, and restore again.');
}

/** Tables that no account has used yet, as `doctor` leaves them, count as empty. */
async function clear(transaction: Database, engine: Engine, replace: boolean): Promise<void> {
  const format = await formatIn(transaction, engine);
  if (format === 0) return;
  refuseNewerFormat(format);
  if (!replace && (await transaction.selectFrom('user').select('id').limit(1).executeTakeFirst())) {
    throw new Refusal(
      'conflict',
      'There is an installation here already: restore into an empty data folder or database, or add --replace to erase this one.',
    );
  }
  for (const { name } of (await ownTables(transaction, engine, format)).reverse()) {
    await transaction.schema.dropTable(name).execute();
  }
}

const native = (value: Value) => (value && typeof value === 'object' ? Buffer.from(value.base64, 'base64') : value);

async function load(transaction: Database, file: string): Promise<void> {
  let into = sql``;
  let rows: ReturnType<typeof native>[][] = [];
  let bytes = 0;
  async function flush(): Promise<void> {
    if (rows.length === 0) return;
    await sql`insert into ${into} values ${sql.join(rows.map((row) => sql`(${sql.join(row)})`))}`.execute(transaction);
    [rows, bytes] = [[], 0];
  }

  for await (const line of readLines(file)) {
    if (Array.isArray(line)) {
      const row = line.map(native);
      for (const value of row) if (value && typeof value !== 'number') bytes += value.length;
      if (rows.push(row) >= inStatement.rows || bytes >= inStatement.bytes) await flush();
      continue;
    }
    await flush();
    if (!('table' in line)) continue;
    into = sql`${sql.id(line.table)} (${sql.join(line.columns.map((column) => sql.id(column)))})`;
    // The rows that migrations make are in the backup too.
    await untyped(transaction).deleteFrom(line.table).execute();
  }
}

/** Postgres moves no sequence on for rows that bring their own numbers, and plans badly for tables it has not measured. */
async function catchUp(transaction: Database, { name: table, columns }: Table): Promise<void> {
  for (const { name } of columns.filter(({ isAutoIncrementing }) => isAutoIncrementing)) {
    await sql`select setval(pg_get_serial_sequence(quote_ident(${table}), ${name}), max(${sql.id(name)}))
      from ${sql.id(table)}`.execute(transaction);
  }
  await sql`analyze ${sql.id(table)}`.execute(transaction);
}

/** One transaction makes the tables of the backup's own format, fills them, and migrates them to this release's. */
export async function restoreBackup(settings: Settings, file: string, { replace = false } = {}): Promise<Heading> {
  const heading = await examine(file);
  const { db, engine, secret, close } = await openStore(settings, { asItIs: true, serving: !settings.databaseUrl });
  try {
    await db.transaction().execute(async (transaction) => {
      await lockFormat(transaction, engine);
      if (engine === 'postgres') await refuseRunningNodes(transaction);
      await clear(transaction, engine, replace);
      await migrateTo(transaction, engine, heading.format);
      await load(transaction, file);
      if (engine === 'postgres') {
        for (const table of await ownTables(transaction, engine, heading.format)) await catchUp(transaction, table);
      }
      await migrateTo(transaction, engine, formatVersion);
      await adoptSecret(transaction, secret, heading.secret);
    });
  } finally {
    await close();
  }
  return heading;
}
