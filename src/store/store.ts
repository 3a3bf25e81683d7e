import { EventEmitter } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import type { RecordsChanged } from '../core/backend.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import type { ReadContents } from '../core/tree.ts';
import { createBlobReader } from './blobs.ts';
import { prepareDataFolder } from './data-folder.ts';
import { migrate } from './migrate.ts';
import type { Database, Engine, Tables } from './schema.ts';
import { createTrees, type Trees } from './trees.ts';

/** Announced once the change is committed. */
type StoreEvents = {
  /** What a project's addresses serve may have changed. */
  project: [projectId: string];
  /** A custom domain was claimed, proved or given up. */
  domains: [];
  /** One of a project's runs has started or ended. */
  runs: [projectId: string];
  records: [change: RecordsChanged];
  /** An app's user has lost a token or changed role, so their open streams are checked again. */
  appUser: [userId: string];
  /** The server is stopping, so answers that would never end by themselves must. */
  closing: [];
  /** A run has ended. */
  [runEnded: `run:${string}`]: [];
  /** A run has stored more events. */
  [runWentOn: `progress:${string}`]: [];
};

export interface Store {
  db: Database;
  engine: Engine;
  secret: string;
  readBlobs: ReadContents;
  sources: Trees;
  sites: Trees;
  events: EventEmitter<StoreEvents>;
  close(): Promise<void>;
}

export const createEvents = () => new EventEmitter<StoreEvents>().setMaxListeners(0);

export async function openStore(settings: Pick<Settings, 'dataDir' | 'databaseUrl' | 'secret'>): Promise<Store> {
  const folderSecret = prepareDataFolder(settings.dataDir);
  const engine = settings.databaseUrl ? 'postgres' : 'sqlite';
  const file = join(settings.dataDir, 'setherion.db');
  let db: Database | undefined;
  try {
    db = new Kysely<Tables>({ dialect: await openDialect(settings.databaseUrl, file) });
    await migrate(db, engine);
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
    events: createEvents(),
    close: db.destroy.bind(db),
  };
}

async function openDialect(databaseUrl: string | undefined, file: string) {
  if (databaseUrl) return (await import('./postgres.ts')).postgresDialect(databaseUrl);
  // SQLite would make the file readable by everyone. One that exists is left shut: closing it drops this process's locks.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  return (await import('./sqlite.ts')).sqliteDialect(file);
}
