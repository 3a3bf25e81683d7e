import { sql } from 'kysely';
import { fromKysely, type Job, PgBoss } from 'pg-boss';
import { log } from '../core/log.ts';
import { endFrozenSessions, keepAlive } from '../store/postgres.ts';
import type { Database } from '../store/schema.ts';
import type { Queue, Ticket, Waiting } from './queue.ts';
import { beginAttempt, openRuns } from './runs.ts';

const name = 'edits';

/** How often some node looks for tickets that were not renewed. */
const superviseSeconds = 2;

const jobOptions = {
  /** A node that is silent for this long has died or frozen. */
  heartbeatSeconds: 15,
  // The run counts its own attempts and its own time, so a job must not give up first.
  retryLimit: 1_000_000,
  expireInSeconds: 3600,
};

/** A job has its run's id, so a run is never queued twice. */
const jobFor = ({ runId, userId }: Waiting) => ({ ...jobOptions, id: runId, data: { userId }, group: { id: userId } });

/** Jobs are fetched rather than worked by pg-boss, so that taking one and beginning its attempt are one transaction. */
export async function postgresQueue(db: Database, url: string): Promise<Queue> {
  // With connections of its own, renewals never wait behind requests.
  const boss = new PgBoss({
    connectionString: url,
    application_name: 'setherion queue',
    max: 2,
    ...keepAlive,
    schedule: false,
    superviseIntervalSeconds: superviseSeconds,
    monitorIntervalSeconds: superviseSeconds,
  });
  const warn = (error: Error) => log.warn({ cause: error.message }, 'could not look after the queue of edits');
  boss.on('error', warn);
  let lookout: NodeJS.Timeout | undefined;
  function close(): Promise<void> {
    clearInterval(lookout);
    return boss.stop({ graceful: false });
  }
  try {
    await boss.start();
    await boss.createQueue(name);
  } catch (error) {
    await close();
    throw error;
  }
  lookout = setInterval(() => boss.getDb().executeSql(endFrozenSessions).catch(warn), superviseSeconds * 1000).unref();

  function ticketFor({ id, retryCount, data }: Job<{ userId: string }>): Ticket {
    // With its count, a call does nothing to a job that has passed to another node.
    const held = { id, retryCount };
    return {
      runId: id,
      userId: data.userId,
      renew: async () => void (await boss.touch(name, held)),
      putBack: async (transaction) => void (await boss.fail(name, held, null, { db: fromKysely(transaction) })),
      remove: async () => void (await boss.deleteJob(name, id)),
    };
  }

  return {
    close,

    async add(transaction, waiting) {
      await sql`select pg_advisory_xact_lock(hashtext(${name}), hashtext(${waiting.userId}))`.execute(transaction);
      await boss.insert(name, [jobFor(waiting)], { db: fromKysely(transaction) });
    },

    take: (ignoreGroups) =>
      db.transaction().execute(async (transaction) => {
        const [job] = await boss.fetch<{ userId: string }>(name, { ignoreGroups, db: fromKysely(transaction) });
        return job && { ticket: ticketFor(job), run: await beginAttempt(transaction, job.id) };
      }),

    async adopt() {
      const strays = await openRuns(db)
        .select(['runs.id as runId', 'projects.userId'])
        .where(sql<boolean>`not exists (select from pgboss.job where name = ${name} and id = "runs"."id"::uuid)`)
        .execute();
      if (strays.length > 0) await boss.insert(name, strays.map(jobFor));
    },
  };
}
