import { type Compilable, type CompiledQuery, type Expression, sql } from 'kysely';
import type { Database } from './schema.ts';

export type Slot<Values> = <Name extends keyof Values & string>(name: Name) => Expression<Values[Name]>;

/**
 * SQLite looks at the value of a bare parameter in a limit, or on a table with a partial index, and must then parse and
 * plan the statement again on every run. It does not look behind a plus. Postgres's parameters are `$1`, and stay.
 */
const plannedOnce = <Row>(query: CompiledQuery<Row>) => ({ ...query, sql: query.sql.replaceAll('?', '+?') });

/** A query whose SQL is written once for each database. Every one of its values must be a `slot`. */
export function compiledOnce<Values, Row>(build: (db: Database, slot: Slot<Values>) => Compilable<Row>) {
  const queries = new WeakMap<Database, CompiledQuery<Row>>();
  return async (db: Database, values: Values): Promise<Row[]> => {
    const query = queries.get(db) ?? plannedOnce(build(db, (name) => sql`${name}`).compile());
    queries.set(db, query);
    const parameters = query.parameters.map((name) => values[name as keyof Values]);
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
