import type { Files } from '../core/tree.ts';
import { findProject, type ProjectKey } from '../projects/find.ts';
import { filesOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import type { Context } from './operation.ts';

export const keyOf = ({ caller }: Context, id: string): ProjectKey => ({ id, userId: caller.userId });

export function ownProject(context: Context, id: string): Promise<Project> {
  return findProject(context.store.db, keyOf(context, id));
}

/** The files that a file tool reads: the project's, or for the editing model its draft's. */
export async function visibleFiles(context: Context, id: string, version?: number): Promise<Files> {
  return context.draft?.files(version) ?? filesOf(context.store, await ownProject(context, id), version);
}
