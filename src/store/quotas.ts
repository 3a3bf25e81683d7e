import { sql } from 'kysely';
import { dayMilliseconds, limits, megabyte, megabytes } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { count } from '../core/text.ts';
import type { Database } from './schema.ts';

export type Quotas = Settings['quotas'];

interface Usage {
  projects: number;
  bytes: number;
}

/** An app's data counts in whole megabytes, so that few of its writes have to wait for the account's row. */
export const countedDataBytes = (bytes: number) => bytes - (bytes % megabyte);

const step = sql.lit(megabyte);

/** Of the row of `projects` that the query is at. */
const bytesOfProject = sql<number>`(
  coalesce((select "bytes" from "projectUsage" where "projectId" = "projects"."id"), 0) +
  coalesce((select sum(("bytes" + "fileBytes") / ${step} * ${step}) from "recordStages" where "projectId" = "projects"."id"), 0)
)`;

const measure = (db: Database) =>
  db
    .selectFrom('projects')
    .select([
      sql<number>`count(*)`.as('projects'),
      sql<number>`cast(coalesce(sum(${bytesOfProject}), 0) as bigint)`.as('bytes'),
    ]);

/** Deleting makes room at once, but the trash is free only up to the limit, or it would be storage without end. */
async function recount(db: Database, quotas: Quotas, userId: string): Promise<Usage> {
  const own = measure(db).where('userId', '=', userId);
  const inUse = await own.where('deletedAt', 'is', null).executeTakeFirstOrThrow();
  const trashed = await own
    .where('deletedAt', '>', Date.now() - limits.trashDays * dayMilliseconds)
    .executeTakeFirstOrThrow();
  return { projects: inUse.projects, bytes: inUse.bytes + Math.max(0, trashed.bytes - quotas.storageBytes) };
}

function excess(quotas: Quotas, added: Usage, total: Usage): string | undefined {
  if (added.projects > 0 && quotas.projects > 0 && total.projects > quotas.projects) {
    return `This account has reached its limit of ${count(quotas.projects, 'project')}: delete one, or ask whoever runs Setherion to raise SETHERION_ACCOUNT_PROJECTS.`;
  }
  if (added.bytes > 0 && quotas.storageBytes > 0 && total.bytes > quotas.storageBytes) {
    return `This would take the project's account past its ${megabytes(quotas.storageBytes)} of storage: delete a project or some records (an overfull trash counts too), or ask whoever runs Setherion to raise SETHERION_ACCOUNT_STORAGE_MB.`;
  }
}

/**
 * Counts what a transaction has just added to a project, and refuses it past a limit. It comes last, since it holds
 * the account's row, on which simultaneous writers take turns. Nothing that frees room has to say so: the true
 * amounts are counted whenever the running totals pass a limit.
 */
export async function chargeAccount(transaction: Database, quotas: Quotas, projectId: string, added: Usage) {
  if (added.projects === 0 && added.bytes <= 0) return;
  const userId = transaction.selectFrom('projects').select('userId').where('id', '=', projectId);
  const total = await transaction
    .insertInto('accountUsage')
    .values({ userId, ...added })
    .onConflict((conflict) =>
      conflict.column('userId').doUpdateSet((eb) => ({
        projects: eb('accountUsage.projects', '+', added.projects),
        bytes: eb('accountUsage.bytes', '+', added.bytes),
      })),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
  if (!excess(quotas, added, total)) return;

  const usage = await recount(transaction, quotas, total.userId);
  const sentence = excess(quotas, added, usage);
  if (sentence) throw new Refusal('over_quota', sentence);
  await transaction.updateTable('accountUsage').set(usage).where('userId', '=', total.userId).execute();
}

/** Refuses, without charging anything, what the account has no room for. */
export async function requireRoom(db: Database, quotas: Quotas, userId: string, wanted: Partial<Usage>): Promise<void> {
  const { projects = 0, bytes = 0 } = wanted;
  const lack = (used: Usage = { projects: 0, bytes: 0 }) =>
    excess(quotas, { projects, bytes }, { projects: used.projects + projects, bytes: used.bytes + bytes });
  const total = await db.selectFrom('accountUsage').selectAll().where('userId', '=', userId).executeTakeFirst();
  const sentence = lack(total) && lack(await recount(db, quotas, userId));
  if (sentence) throw new Refusal('over_quota', sentence);
}

/** For what stays as long as its project does. */
export async function chargeProject(transaction: Database, quotas: Quotas, projectId: string, added: Usage) {
  await transaction
    .insertInto('projectUsage')
    .values({ projectId, bytes: added.bytes })
    .onConflict((conflict) =>
      conflict.column('projectId').doUpdateSet((eb) => ({ bytes: eb('projectUsage.bytes', '+', added.bytes) })),
    )
    .execute();
  await chargeAccount(transaction, quotas, projectId, added);
}

export async function chargeRestored(transaction: Database, quotas: Quotas, projectId: string) {
  const usage = await measure(transaction).where('id', '=', projectId).executeTakeFirstOrThrow();
  await chargeAccount(transaction, quotas, projectId, usage);
}
