import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

/** Built packages are shared between installations, which spares each one the same slow first build. */
const sharedCache = join(import.meta.dirname, '../../node_modules/.cache/setherion-tests');

async function administer(statement) {
  const client = new pg.Client(process.env.TEST_POSTGRES_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** An empty data folder and, in the Postgres run, an empty database, as the settings that name them. */
export async function createInstallation() {
  const dataDir = mkdtempSync(join(tmpdir(), 'setherion-'));
  mkdirSync(sharedCache, { recursive: true });
  symlinkSync(sharedCache, join(dataDir, 'cache'), 'junction');
  const env = { SETHERION_DATA_DIR: dataDir, SETHERION_PORT: '0', SETHERION_RATE_LIMIT: '0', SETHERION_BROWSER: 'off' };
  // No test may ask the machine's resolver. One that proves a domain names a server of its own.
  env.SETHERION_DNS_SERVERS = 'off';

  const database = process.env.TEST_ENGINE === 'postgres' && `test_${randomBytes(6).toString('hex')}`;
  if (database) {
    await administer(`create database ${database}`);
    env.SETHERION_DATABASE_URL = new URL(`/${database}`, process.env.TEST_POSTGRES_URL).href;
    env.SETHERION_SECRET = randomBytes(24).toString('hex');
  }

  return {
    env,
    dataDir,
    async remove() {
      if (database) await administer(`drop database ${database} with (force)`);
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
