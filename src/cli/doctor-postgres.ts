import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import pg from 'pg';
import type { Finding } from './doctor.ts';

/** The pool, the connection for events and the queue's. */
const connectionsOfNode = 13;
const mostSkewSeconds = 5;

const factsQuery = `select
  current_setting('server_version_num')::int / 10000 as "version",
  current_setting('server_encoding') as "encoding",
  current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as "durable",
  has_database_privilege(current_database(), 'create') or to_regnamespace('pgboss') is not null as "mayMakeQueue",
  current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int as "connections",
  extract(epoch from clock_timestamp())::float8 as "seconds"`;

/** A pooler that shares connections between transactions takes LISTEN, and then delivers nothing. */
async function hears(listener: pg.Client, sender: pg.Client): Promise<boolean> {
  const channel = `doctor_${randomBytes(8).toString('hex')}`;
  await listener.query(`listen ${channel}`);
  const heard = once(listener, 'notification', { signal: AbortSignal.timeout(5000) }).then(Boolean, () => false);
  await sender.query(`notify ${channel}`);
  return heard;
}

async function examine(client: pg.Client, other: pg.Client): Promise<Finding> {
  const before = Date.now() / 1000;
  const { version, encoding, durable, mayMakeQueue, connections, seconds } = (await client.query(factsQuery)).rows[0];
  const skew = Math.round(Math.max(before - seconds, seconds - Date.now() / 1000));
  const nodes = Math.floor(connections / connectionsOfNode);
  const faults = [
    version < 14 && `This is Postgres ${version}: upgrade it to 14 or later.`,
    encoding !== 'UTF8' && `The database's encoding is ${encoding}: use one that was made with UTF8.`,
    !durable && 'Postgres acknowledges writes that a crash would lose: turn fsync and synchronous_commit on.',
    !mayMakeQueue && "The database's user cannot make the queue's schema: grant it CREATE on the database.",
    nodes < 1 &&
      `Postgres takes ${connections} connections and a node needs ${connectionsOfNode}: raise max_connections.`,
    skew > mostSkewSeconds && `This clock is ${skew} seconds from the database's: keep both in step with NTP.`,
    !(await hears(client, other)) && 'Notifications do not arrive: connect directly, or pool in session mode.',
  ].filter(Boolean);
  if (faults.length > 0) throw new Error(faults.join(' '));
  return { ok: `Version ${version} keeps writes, carries notifications and has connections for ${nodes} nodes.` };
}

export async function checkPostgres(connectionString: string): Promise<Finding> {
  const newClient = () => new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 }).on('error', () => {});
  const clients = [newClient(), newClient()] as const;
  try {
    for (const client of clients) await client.connect();
    return await examine(...clients);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}
