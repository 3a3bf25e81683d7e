import { type ColumnMetadata, Kysely, sql } from 'kysely';
import { migrateTo } from '../../store/migrate.ts';
import type { Database, Engine, Tables } from '../../store/schema.ts';
import { sqliteDialect } from '../../store/sqlite.ts';

export interface Table {
  name: string;
  columns: readonly ColumnMetadata[];
}

/** For tables whose names are found out, and which may be of an older format. */
export const untyped = (db: Database) => db as unknown as Kysely<Record<string, Record<string, unknown>>>;

/** The tables that a format's migrations make, each after those that it refers to. */
async function namesAt(format: number): Promise<Set<string>> {
  await using db = new Kysely<Tables>({ dialect: await sqliteDialect(':memory:') });
  await migrateTo(db, 'sqlite', format);
  const { rows } = await sql<{ name: string; parent: string | null }>`
    select own.name, reference."table" as parent
    from sqlite_schema as own left join pragma_foreign_key_list(own.name) as reference
    where own.type = 'table' and own.name not glob 'sqlite_*'`.execute(db);
  const [seen, ordered] = [new Set<string>(), new Set<string>()];
  function place(name: string): void {
    if (seen.has(name)) return;
    seen.add(name);
    for (const row of rows) if (row.name === name && row.parent) place(row.parent);
    ordered.add(name);
  }
  for (const { name } of rows) place(name);
  return ordered;
}

async function presentTables(db: Database, engine: Engine): Promise<Table[]> {
  const tables = await db.introspection.getTables();
  if (engine === 'sqlite') return tables;
  const { rows } = await sql<{ schema: string }>`select current_schema() as "schema"`.execute(db);
  return tables.filter(({ schema }) => schema === rows[0]?.schema);
}

/** 0 for a database that Setherion has never opened. */
export async function formatIn(db: Database, engine: Engine): Promise<number> {
  if (!(await presentTables(db, engine)).some(({ name }) => name === 'migrations')) return 0;
  return (await db.selectFrom('migrations').select('number').orderBy('number', 'desc').executeTakeFirst())?.number ?? 0;
}

/** Setherion's tables, in an order in which they can be filled. Another program's in the same database are left out. */
export async function ownTables(db: Database, engine: Engine, format: number): Promise<Table[]> {
  const present = new Map((await presentTables(db, engine)).map((table) => [table.name, table]));
  return [...(await namesAt(format))].map((name) => {
    const table = present.get(name);
    if (!table) throw new Error(`the table ${name} is missing`);
    return table;
  });
}
