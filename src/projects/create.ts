import { randomUUID } from 'node:crypto';
import { fold } from '../core/text.ts';
import type { Project } from '../store/schema.ts';
import type { ProjectDeps } from './deps.ts';
import { buildRevision, type NextVersion, saveVersion } from './save.ts';
import { buildOf } from './sites.ts';
import { claimSlugFor, newPreviewLabel } from './slugs.ts';
import { readTemplate, type Template } from './templates.ts';
import { filesOf } from './versions.ts';

export async function createFromTemplate(deps: ProjectDeps, userId: string, name: string, template: Template) {
  const { revision, build } = await buildRevision(deps.store, deps.builder, readTemplate(template, name));
  return insertProject(deps, { userId, name, knowledge: '' }, { revision, build, message: 'Start the project' });
}

export async function createCopy(deps: ProjectDeps, original: Project, name: string) {
  const revision = { tree: (await filesOf(deps.store, original)).tree, added: new Map() };
  const build = await buildOf(deps, original, original.version);
  const message = `Copy version ${original.version} of ${original.name}`;
  const { userId, knowledge } = original;
  return insertProject(deps, { userId, name, knowledge }, { revision, build, message });
}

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
    domain: null,
    domainVerifiedAt: null,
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
