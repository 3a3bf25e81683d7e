import { sql } from 'kysely';
import { Refusal } from '../core/refusal.ts';
import { lockName } from './locks.ts';
import { projects } from './migrations/001-projects.ts';
import { signIn } from './migrations/002-sign-in.ts';
import { grants } from './migrations/003-grants.ts';
import { checks } from './migrations/004-checks.ts';
import { runs } from './migrations/005-runs.ts';
import { pins } from './migrations/006-pins.ts';
import { records } from './migrations/007-records.ts';
import { appUsers } from './migrations/008-app-users.ts';
import { publishedRules } from './migrations/009-published-rules.ts';
import { attachments } from './migrations/010-attachments.ts';
import { model } from './migrations/011-model.ts';
import { domains } from './migrations/012-domains.ts';
import { cluster } from './migrations/013-cluster.ts';
import { queue } from './migrations/014-queue.ts';
import { upkeep } from './migrations/015-upkeep.ts';
import { activity } from './migrations/016-activity.ts';
import { quotas } from './migrations/017-quotas.ts';
import { columnTypes, type Migration } from './migrations/migration.ts';
import type { Database, Engine } from './schema.ts';

/** A migration's number is its place here, from 1. */
const migrations: Migration[] = [
  projects,
  signIn,
  grants,
  checks,
  runs,
  pins,
  records,
  appUsers,
  publishedRules,
  attachments,
  model,
  domains,
  cluster,
  queue,
  upkeep,
  activity,
  quotas,
];

export const formatVersion = migrations.length;

export function refuseNewerFormat(format: number): void {
  if (format <= formatVersion) return;
  throw new Refusal(
    'unavailable',
    `This database has format ${format} and this release reads up to ${formatVersion}: upgrade Setherion.`,
  );
}

/** Processes that start together take turns. */
export const lockFormat = (transaction: Database, engine: Engine) => lockName(transaction, engine, 'format');

export async function migrateTo(transaction: Database, engine: Engine, format: number): Promise<void> {
  await sql`create table if not exists "migrations" ("number" integer primary key, "appliedAt" bigint not null)`.execute(
    transaction,
  );
  const rows = await transaction.selectFrom('migrations').select('number').execute();
  const applied = Math.max(0, ...rows.map(({ number }) => number));
  refuseNewerFormat(applied);
  for (const [index, migration] of migrations.slice(0, format).entries()) {
    if (index < applied) continue;
    for (const statement of migration(columnTypes[engine])) await sql.raw(statement).execute(transaction);
    await transaction
      .insertInto('migrations')
      .values({ number: index + 1, appliedAt: Date.now() })
      .execute();
  }
}

/** Brings the database to this release's format, all the way or not at all. */
export async function migrate(db: Database, engine: Engine): Promise<void> {
  await db.transaction().execute(async (transaction) => {
    await lockFormat(transaction, engine);
    await migrateTo(transaction, engine, formatVersion);
  });
}
