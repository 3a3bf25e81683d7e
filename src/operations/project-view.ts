import { z } from 'zod';
import type { Addresses } from '../core/addresses.ts';
import { limits } from '../core/limits.ts';
import { isoTime } from '../core/time.ts';
import type { Written } from '../projects/write.ts';
import type { Project } from '../store/schema.ts';
import { filledText } from './arguments.ts';
import { domainView, viewDomain } from './domain-view.ts';
import { fitting } from './paging.ts';

export const projectName = filledText(limits.nameCharacters)
  .transform((name) => name.replace(/[\s\p{Cc}]+/gu, ' ').trim())
  .pipe(z.string().min(1, 'is empty: give it some text'));

export const timestamp = z.string().meta({ format: 'date-time' });

export const problem = z.object({ path: z.string(), line: z.int(), message: z.string() });

export const thumbnailUrl = z.string().optional().describe('A small picture, once a browser has checked the app.');

export const projectEntry = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string().nullable().describe('The live address; null while it is not published.'),
  updatedAt: timestamp,
});

export function viewEntry(
  addresses: Addresses,
  project: Pick<Project, 'id' | 'name' | 'slug' | 'publishedVersion' | 'updatedAt'>,
): z.output<typeof projectEntry> {
  const url = project.publishedVersion === null ? null : addresses.appUrl(project.slug);
  return { id: project.id, name: project.name, url, updatedAt: isoTime(project.updatedAt) };
}

export const projectView = projectEntry.extend({
  slug: z.string(),
  version: z.int(),
  publishedVersion: z.int().nullable(),
  previewUrl: z.string().describe('Shows the newest version that builds, to anyone who has the address.'),
  studioUrl: z.string(),
  working: z.boolean().describe('Whether the newest version builds.'),
  knowledge: z.string(),
  domain: domainView,
  lastRunId: z.string().nullable(),
});

export function viewProject(addresses: Addresses, project: Project): z.output<typeof projectView> {
  return {
    ...viewEntry(addresses, project),
    slug: project.slug,
    version: project.version,
    publishedVersion: project.publishedVersion,
    previewUrl: addresses.appUrl(project.previewLabel),
    studioUrl: `${addresses.url}/projects/${project.id}`,
    working: project.workingVersion === project.version,
    knowledge: project.knowledge,
    domain: viewDomain(addresses, project),
    lastRunId: project.lastRunId,
  };
}

/** Says so when visitors do not see `version`. */
export function liveNote({ publishedVersion }: Project, version: number): string | undefined {
  if (publishedVersion === null || publishedVersion === version) return undefined;
  return `The live app still shows version ${publishedVersion}; publish_project updates it.`;
}

export const newVersion = {
  version: z.int(),
  working: z.boolean().describe('Whether it builds.'),
  problems: z.array(problem),
  previewUrl: z.string(),
  publishedVersion: z.int().nullable(),
  message: z.string().optional().describe('Present when the preview or the live app shows another version.'),
};

export function viewNewVersion(addresses: Addresses, { project, problems }: Written) {
  const { version, working, previewUrl, publishedVersion } = viewProject(addresses, project);
  const preview = project.workingVersion
    ? `the preview stays on version ${project.workingVersion}`
    : 'there is no preview';
  const live = publishedVersion === null ? '' : ` The live app still shows version ${publishedVersion}.`;
  const message = working
    ? liveNote(project, version)
    : `Version ${version} is saved but does not build, so ${preview} until the problems are fixed.${live}`;
  return { version, working, problems: fitting(problems), previewUrl, publishedVersion, ...(message && { message }) };
}
