import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import type { ReadContents } from '../core/tree.ts';
import { createBlobReader } from './blobs.ts';
import { prepareDataFolder } from './data-folder.ts';
import { createEvents, type Events } from './events.ts';
import { migrate } from './migrate.ts';
import type { Database, Engine, Tables } from './schema.ts';
import { noteServedSecret, secretInUse } from './secret.ts';
import { createSiteTrees, createTrees, type Trees } from './trees.ts';

export interface Store {
  db: Database;
  engine: Engine;
  secret: string;
  quotas: Settings['quotas'];
  readBlobs: ReadContents;
  sources: Trees;
  sites: Trees;
  events: Events;
  close(): Promise<void>;
}

export const sqliteFile = (dataDir: string) => join(dataDir, 'setherion.db');

/**
 * `serving` is for the server, of which a SQLite folder has one. Commands open the store beside it.
 * `asItIs` only connects, for backups: no table is made or read, so `secret` is the one that the settings give.
 */
export async function openStore(
  settings: Pick<Settings, 'dataDir' | 'databaseUrl' | 'secret' | 'quotas'>,
  { serving = false, asItIs = false } = {},
): Promise<Store> {
  if (settings.databaseUrl && !settings.secret) {
    throw new Refusal(
      'invalid_input',
      'SETHERION_DATABASE_URL needs SETHERION_SECRET: set it to the same 16 or more random characters on every node.',
    );
  }
  const folderSecret = prepareDataFolder(settings.dataDir);
  let secret = settings.secret ?? folderSecret;
  const engine = settings.databaseUrl ? 'postgres' : 'sqlite';
  const file = sqliteFile(settings.dataDir);
  const events = createEvents();
  let db: Database | undefined;
  let stopRelay: (() => Promise<void>) | undefined;
  let freeFolder: (() => void) | undefined;
  async function close(): Promise<void> {
    await stopRelay?.();
    await db?.destroy();
    freeFolder?.();
  }
  try {
    if (serving && engine === 'sqlite') freeFolder = (await import('./server-lock.ts')).claimFolder(settings.dataDir);
    db = new Kysely<Tables>({ dialect: await openDialect(settings.databaseUrl, file, serving) });
    if (!asItIs) {
      await migrate(db, engine);
      secret = await secretInUse(db, secret);
      if (settings.databaseUrl) {
        stopRelay = await (await import('./events-relay.ts')).relayEvents(events, settings.databaseUrl, secret);
      }
      if (serving) await noteServedSecret(db, secret);
    }
  } catch (error) {
    await close();
    if (error instanceof Refusal) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Refusal(
      'unavailable',
      engine === 'postgres'
        ? `Postgres could not be opened (${message || code}): check SETHERION_DATABASE_URL and that the database is running.`
        : `The database ${file} could not be opened (${message}): fix that, or set SETHERION_DATA_DIR to another folder.`,
    );
  }
  return {
    db,
    engine,
    secret,
    quotas: settings.quotas,
    readBlobs: createBlobReader(db),
    sources: createTrees(db, 'sourceFiles'),
    sites: createSiteTrees(db, events),
    events,
    close,
  };
}

async function openDialect(databaseUrl: string | undefined, file: string, serving: boolean) {
  if (databaseUrl) return (await import('./postgres.ts')).postgresDialect(databaseUrl, { serving });
  // SQLite would make the file readable by everyone. One that exists is left shut: closing it drops this process's locks.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  return (await import('./sqlite.ts')).sqliteDialect(file);
}
