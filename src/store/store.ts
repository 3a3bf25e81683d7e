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
import { createTrees, type Trees } from './trees.ts';

export interface Store {
  db: Database;
  engine: Engine;
  secret: string;
  readBlobs: ReadContents;
  sources: Trees;
  sites: Trees;
  events: Events;
  close(): Promise<void>;
}

export async function openStore(settings: Pick<Settings, 'dataDir' | 'databaseUrl' | 'secret'>): Promise<Store> {
  const folderSecret = prepareDataFolder(settings.dataDir);
  const engine = settings.databaseUrl ? 'postgres' : 'sqlite';
  const file = join(settings.dataDir, 'setherion.db');
  const events = createEvents();
  let db: Database | undefined;
  let stopRelay: (() => Promise<void>) | undefined;
  try {
    db = new Kysely<Tables>({ dialect: await openDialect(settings.databaseUrl, file) });
    await migrate(db, engine);
    if (settings.databaseUrl) {
      stopRelay = await (await import('./events-relay.ts')).relayEvents(events, settings.databaseUrl);
    }
  } catch (error) {
    await db?.destroy();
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
    secret: settings.secret ?? folderSecret,
    readBlobs: createBlobReader(db),
    sources: createTrees(db, 'sourceFiles'),
    sites: createTrees(db, 'siteFiles'),
    events,
    async close() {
      await stopRelay?.();
      await db.destroy();
    },
  };
}

async function openDialect(databaseUrl: string | undefined, file: string) {
  if (databaseUrl) return (await import('./postgres.ts')).postgresDialect(databaseUrl);
  // SQLite would make the file readable by everyone. One that exists is left shut: closing it drops this process's locks.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  return (await import('./sqlite.ts')).sqliteDialect(file);
}
