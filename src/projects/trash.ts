import { isId } from '../core/ids.ts';
import { dayMilliseconds, limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { chargeRestored } from '../store/quotas.ts';
import type { Database, Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { countOf, type ProjectKey } from './find.ts';
import { inTurn, lockProject, refuseWhileEditing } from './lock.ts';

export const trashMilliseconds = limits.trashDays * dayMilliseconds;

export async function moveToTrash({ db, events }: Store, key: ProjectKey): Promise<void> {
  await inTurn(db, key, () =>
    db.transaction().execute(async (transaction) => {
      await refuseWhileEditing(transaction, await lockProject(transaction, key));
      await transaction
        .updateTable('projects')
        .set({ deletedAt: Date.now(), publishedVersion: null })
        .where('id', '=', key.id)
        .execute();
    }),
  );
  events.emit('project', key.id);
}

export async function listTrash({ db }: Store, userId: string, offset: number, limit: number) {
  const trashed = db
    .selectFrom('projects')
    .where('userId', '=', userId)
    .where('deletedAt', '>', Date.now() - trashMilliseconds);
  const projects = await trashed
    .select(['id', 'name', 'deletedAt'])
    .orderBy('deletedAt', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset)
    .$narrowType<{ deletedAt: number }>()
    .execute();
  return { projects, total: await countOf(trashed) };
}

/** The project comes back unpublished: going live again is its owner's decision. */
export async function takeFromTrash({ db, events, quotas }: Store, { id, userId }: ProjectKey): Promise<Project> {
  const restore = async (transaction: Database) => {
    const restored = await transaction
      .updateTable('projects')
      .set({ deletedAt: null, updatedAt: Date.now() })
      .where('id', '=', id)
      .where('userId', '=', userId)
      .where('deletedAt', '>', Date.now() - trashMilliseconds)
      .returningAll()
      .executeTakeFirst();
    if (restored) await chargeRestored(transaction, quotas, id);
    return restored;
  };
  const project = isId(id) ? await db.transaction().execute(restore) : undefined;
  if (!project)
    throw new Refusal(
      'not_found',
      `The project ${quote(id)} was not found in the trash: list the trash to see what is.`,
    );
  events.emit('project', id);
  return project;
}
