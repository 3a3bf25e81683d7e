import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';
import { log } from '../core/log.ts';

/** A node that freezes in a transaction loses it after this long, and with it the locks that others wait for. */
const frozenMilliseconds = 20_000;

export function postgresDialect(url: string, { serving = false } = {}): Dialect {
  const types = new pg.TypeOverrides();
  // Our times and counts are far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 10,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    idle_in_transaction_session_timeout: serving ? frozenMilliseconds : undefined,
  });
  // Without listeners a dropped connection would end the process. The query that was using it fails by itself.
  pool.on('error', (error) => log.warn({ cause: error.message }, 'lost a connection to Postgres'));
  pool.on('connect', (client) => client.on('error', () => {}));
  return new PostgresDialect({ pool });
}
