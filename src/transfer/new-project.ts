import { randomUUID } from 'node:crypto';
import { fold } from '../core/text.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import { type NextVersion, saveVersion } from '../projects/save.ts';
import { claimSlugFor, newPreviewLabel } from '../projects/slugs.ts';
import type { Project } from '../store/schema.ts';

export function insertProject(
  { store, addresses }: ProjectDeps,
  fields: Pick<Project, 'userId' | 'name' | 'knowledge'>,
  first: NextVersion,
): Promise<Project> {
  const now = Date.now();
  const project: Project = {
    ...fields,
    id: randomUUID(),
    foldedName: fold(fields.name),
    slug: '',
    previewLabel: newPreviewLabel(),
    version: 0,
    workingVersion: null,
    publishedVersion: null,
    lastRunId: null,
    createdAt: now,
    updatedAt: now,
    deletedAt: null,
  };
  return saveVersion(store, project, first, async (transaction) => {
    const slug = await claimSlugFor(transaction, addresses, project, project.name);
    await transaction
      .insertInto('projects')
      .values({ ...project, slug })
      .execute();
  });
}
