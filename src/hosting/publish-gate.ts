import { describeProblem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import { siteOf } from '../projects/sites.ts';
import { filesOf, pinsOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import { checkRoutes } from './checks.ts';
import type { CheckDeps } from './inspect.ts';
import { saveThumbnail } from './pictures.ts';
import { requireBuild } from './publish.ts';

const mostRoutes = 5;

/** Refuses a version that does not build, crashes or is blank. */
export async function checkBeforePublishing(deps: CheckDeps, project: Project, version: number, signal: AbortSignal) {
  const { store, builder } = deps;
  await requireBuild(store, project, version);
  const site = { files: await siteOf(deps, project.id, version), generated: new Map() };
  const sources = await filesOf(store, project, version);
  const pins = await pinsOf(store, project, version);
  const { paths } = await builder.routes({ files: sources.tree, read: sources.read, pins }, [...sources.tree.keys()]);
  const { browser, problems, thumbnail, ...checks } = await checkRoutes(
    deps,
    { projectId: project.id, sources, site, pins },
    paths.slice(0, mostRoutes),
    signal,
  );
  if (browser === 'failed') {
    throw new Refusal(
      'not_working',
      `Version ${version} fails in the browser (${problems.slice(0, 3).map(describeProblem).join('; ')}), so it was not published: fix that, or set force to publish it as it is.`,
    );
  }
  if (thumbnail) await saveThumbnail(store, project.id, version, thumbnail);
  const reason = `Publishing loads the first ${mostRoutes} routes only.`;
  const left = paths.slice(mostRoutes, 30).map((path) => ({ path, reason }));
  return { browser, ...checks, notChecked: [...checks.notChecked, ...left] };
}
