import { createHmac } from 'node:crypto';
import pg from 'pg';
import { createPayloadReader, toPayloads } from './events-wire.ts';

/** A connection that has not answered for this long counts as lost, though no error may ever say so. */
export const silenceMilliseconds = 3000;

export interface Channel<Message> {
  /** Reaches every listener, this one included. */
  send(message: Message): Promise<void>;
  close(): void;
  /** Whether all the nodes that were running when it opened have the same secret. */
  secretsAgree: boolean;
}

const secretLocks = 1_936_028_776;

/**
 * Each node holds a shared lock whose number comes from its secret. Unlike a stored mark it ends with the node, so
 * the secret can be changed by stopping them all.
 */
async function showSecret(client: pg.Client, secret: string): Promise<boolean> {
  const mark = createHmac('sha256', secret).update('node').digest().readUInt32BE() >>> 1;
  await client.query('select pg_advisory_lock_shared($1, $2)', [secretLocks, mark]);
  const { rowCount } = await client.query(
    `select from pg_locks where locktype = 'advisory' and objsubid = 2 and classid = $1 and objid <> $2
      and database = (select oid from pg_database where datname = current_database())`,
    [secretLocks, mark],
  );
  return rowCount === 0;
}

/** One LISTEN connection. It cannot come from the pool, where it would wait behind transactions. */
export async function openChannel<Message>(
  url: string,
  secret: string,
  on: { message(message: Message): void; error(error: unknown): void },
): Promise<Channel<Message>> {
  const client = new pg.Client({
    connectionString: url,
    application_name: 'setherion events',
    connectionTimeoutMillis: silenceMilliseconds,
    query_timeout: silenceMilliseconds,
  });
  const read = createPayloadReader(on.message);
  client.on('error', on.error).on('notification', ({ payload = '' }) => {
    try {
      read(payload);
    } catch (error) {
      on.error(error);
    }
  });
  function close(): void {
    client.removeAllListeners().on('error', () => {});
    void client.end();
    // A polite end would wait for ever on a connection that has gone silent.
    client.connection.stream.destroy();
  }
  let secretsAgree: boolean;
  try {
    await client.connect();
    // Postgres would keep a frozen node's lock, and every notification that it has not read.
    await client.query(`set idle_session_timeout = '15s'; listen setherion`);
    secretsAgree = await showSecret(client, secret);
  } catch (error) {
    close();
    throw error;
  }
  return {
    async send(message) {
      await client.query(`select pg_notify('setherion', part) from unnest($1::text[]) as part`, [toPayloads(message)]);
    },
    close,
    secretsAgree,
  };
}
