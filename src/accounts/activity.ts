import { randomUUID } from 'node:crypto';
import { isId } from '../core/ids.ts';
import { dayMilliseconds, limits } from '../core/limits.ts';
import type { UploadTarget } from '../core/links.ts';
import { log } from '../core/log.ts';
import { currentRequest } from '../core/request-context.ts';
import type { ActivityEntry } from '../store/activity-schema.ts';
import type { Database } from '../store/schema.ts';

export type Activity = Pick<ActivityEntry, 'userId' | 'action' | 'title' | 'door' | 'credential'> &
  Partial<
    Pick<ActivityEntry, 'credentialId' | 'credentialName' | 'projectId' | 'version' | 'collection' | 'subjectId'>
  >;

export const fromCommandLine = { door: 'command-line', credential: 'server' } as const;

let latest = 0;

export const oldestActivityKept = (now: number) => (now - limits.activityDays * dayMilliseconds) * 1000;

/** Gives the entry's id. It never fails: a caller who heard of a failure would make the change a second time. */
export async function recordActivity(db: Database, activity: Activity): Promise<string> {
  const id = randomUUID();
  latest = Math.max(Date.now() * 1000, latest + 1);
  const { userId, action, credentialId } = activity;
  const projectId = activity.projectId && isId(activity.projectId) ? activity.projectId : null;
  const projectName =
    projectId && db.selectFrom('projects').select('name').where('id', '=', projectId).where('userId', '=', userId);
  await db
    .insertInto('activity')
    .values({ ...activity, id, microseconds: latest, projectId, projectName, requestId: currentRequest()?.id })
    .execute()
    .catch((err) =>
      log.error({ err, accountId: userId, action, credentialId, projectId }, 'could not record a change'),
    );
  return id;
}

export async function withdrawActivity(db: Database, id: string): Promise<void> {
  await db.deleteFrom('activity').where('id', '=', id).execute();
}

/** A link's holder can read what is in it, so the name of its maker comes from the entry of its making. */
export async function recordUpload(db: Database, { project, madeBy }: UploadTarget, version: number): Promise<void> {
  const making = await keptFor(db, project.userId)
    .select('credentialName')
    .where('action', '=', 'get_upload_link')
    .where('credentialId', madeBy.credentialId ? '=' : 'is', madeBy.credentialId ?? null)
    .orderBy('microseconds', 'desc')
    .limit(1)
    .executeTakeFirst()
    .catch((err) => void log.warn({ err }, 'could not name the maker of an upload link'));
  const what = { action: 'upload_picture', title: 'Upload a picture', projectId: project.id, version };
  await recordActivity(db, { userId: project.userId, door: 'upload-link', ...madeBy, ...making, ...what });
}

const keptFor = (db: Database, userId: string) =>
  db.selectFrom('activity').where('userId', '=', userId).where('microseconds', '>', oldestActivityKept(Date.now()));

export async function listActivity(db: Database, userId: string, offset: number, most: number) {
  const kept = keptFor(db, userId);
  const { total } = await kept.select(({ fn }) => fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  const entries = await kept
    .selectAll()
    .orderBy('microseconds', 'desc')
    .orderBy('id')
    .limit(most)
    .offset(offset)
    .execute();
  return { total, entries };
}
