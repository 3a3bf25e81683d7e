import pg from 'pg';
import { createPayloadReader, toPayloads } from './events-wire.ts';

/** A connection that has not answered for this long counts as lost, though no error may ever say so. */
export const silenceMilliseconds = 3000;

export interface Channel<Message> {
  /** Reaches every listener, this one included. */
  send(message: Message): Promise<void>;
  close(): void;
}

/** One LISTEN connection. It cannot come from the pool, where it would wait behind transactions. */
export async function openChannel<Message>(
  url: string,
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
  try {
    await client.connect();
    await client.query('listen setherion');
  } catch (error) {
    close();
    throw error;
  }
  return {
    async send(message) {
      await client.query(`select pg_notify('setherion', part) from unnest($1::text[]) as part`, [toPayloads(message)]);
    },
    close,
  };
}
