import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';
import { log } from '../core/log.ts';

/** A node that freezes in a transaction loses it after this long, and with it the locks that others wait for. */
const frozenMilliseconds = 20_000;

/** Otherwise a query on a server that vanished, as in a failover, would wait for ever. */
export const keepAlive = { keepAlive: true, keepAliveInitialDelayMillis: 10_000 };

const nodeName = 'setherion node';

/**
 * Ends the sessions of nodes that froze halfway through sending a statement or reading its result, if they hold anyone
 * up. Postgres counts those as active, so its timeout for idle transactions never fires.
 */
export const endFrozenSessions = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user and application_name = '${nodeName}'
    and state = 'active' and wait_event_type = 'Client'
    and query_start < now() - interval '${frozenMilliseconds} milliseconds'
    and pid in (select unnest(pg_blocking_pids(pid)) from pg_stat_activity where wait_event_type = 'Lock')`;

export function postgresDialect(url: string, { serving = false } = {}): Dialect {
  const types = new pg.TypeOverrides();
  // Our times and counts are far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 10,
    connectionTimeoutMillis: 10_000,
    ...keepAlive,
    application_name: serving ? nodeName : undefined,
    idle_in_transaction_session_timeout: serving ? frozenMilliseconds : undefined,
  });
  // Without listeners a dropped connection would end the process. The query that was using it fails by itself.
  pool.on('error', (error) => log.warn({ cause: error.message }, 'lost a connection to Postgres'));
  pool.on('connect', (client) => client.on('error', () => {}));
  return new PostgresDialect({ pool });
}
