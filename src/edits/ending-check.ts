import type { Problem } from '../core/problem.ts';
import { checkRoutes } from '../hosting/checks.ts';
import type { CheckDeps } from '../hosting/inspect.ts';
import type { RunDraft } from './draft.ts';
import type { Checks } from './types.ts';

export interface Verdict {
  checks: Checks;
  /** What keeps the draft from landing. */
  problems: Problem[];
  thumbnail?: Uint8Array;
}

export function browserNotRun(build: Checks['build'], reason: string): Checks {
  return { build, browser: 'not-run', reason, routes: [], notChecked: [], fixes: [] };
}

/** Whether a draft builds, and then whether its first page and the routes that it touched render. */
export async function checkDraft(
  deps: CheckDeps,
  projectId: string,
  draft: RunDraft,
  signal: AbortSignal,
): Promise<Verdict> {
  const { sources, build } = await draft.built();
  const fixes = draft.fixes();
  if (!build.site) {
    const checks = { ...browserNotRun('failed', 'The app does not build.'), fixes };
    return { checks, problems: draft.blank(build.problems) };
  }
  const input = { files: sources.tree, read: sources.read, pins: build.pins };
  const { paths, skipped, beyondLimit = [] } = await deps.builder.routes(input, draft.changedFiles());
  const seen = await checkRoutes(deps, { projectId, sources, site: build.site, pins: build.pins }, paths, signal);
  const { browser, reason, routes, problems, thumbnail } = seen;
  const unknown = [
    ...skipped.map((path) => ({ path, reason: 'No address is known for this route.' })),
    ...beyondLimit.map((path) => ({ path, reason: 'The edit touched more routes than are loaded.' })),
  ];
  return {
    checks: { build: 'passed', browser, reason, routes, notChecked: [...seen.notChecked, ...unknown], fixes },
    problems,
    thumbnail,
  };
}
