import { definitionOf } from '../backend/definition.ts';
import { isApiPath } from '../backend/http/api.ts';
import type { Builder, Site } from '../build/types.ts';
import type { Checker, Fault, NotRun, Visit, VisitRequest } from '../check/types.ts';
import type { Problem } from '../core/problem.ts';
import { clip } from '../core/text.ts';
import { type Files, readThrough } from '../core/tree.ts';
import type { Store } from '../store/store.ts';
import { backendForVisit } from './check-backend.ts';
import { serveSite } from './site.ts';

export interface CheckDeps {
  store: Store;
  builder: Builder;
  checker: Checker;
}

export interface BuiltApp {
  /** Whose preview data the page gets a copy of. */
  projectId: string;
  sources: Files;
  site: Site;
  pins?: string;
}

export const viewers = ['visitor', 'user', 'admin'] as const;

export type Viewer = (typeof viewers)[number];

export type Inspection = Omit<Visit, 'faults'> & { problems: Problem[]; backendRefusals: string[] };

const most = { problems: 10, consoleErrors: 20, message: 500, stepError: 2000, outline: 12_000 };

/** Loads one route as that viewer would get it. `blank` sees every text before it is cut short. */
export async function inspect(
  { store, builder, checker }: CheckDeps,
  { projectId, sources, site, pins }: BuiltApp,
  { viewer, ...request }: Omit<VisitRequest, 'handle' | 'storage'> & { viewer: Viewer },
  blank = (text: string) => text,
): Promise<Inspection | NotRun> {
  const served = { tree: site.files, read: readThrough(site.generated, sources.read) };
  const definition = await definitionOf(sources);
  const backend = backendForVisit(definition && { store, projectId, stage: 'preview', definition });
  const visit = await checker
    .visit({
      ...request,
      storage: viewer === 'visitor' ? undefined : () => backend.storageOf(viewer),
      handle(asked) {
        const { pathname } = new URL(asked.url);
        return isApiPath(pathname) ? backend.handle(asked) : serveSite(served, asked, pathname);
      },
    })
    .finally(backend.close);
  if ('notRun' in visit) return visit;

  // Control characters take six times their length in JSON, and a database cannot store them all.
  const tidy = (text: string, length = most.message) =>
    clip(blank(text), length)
      .replace(/[^\P{Cc}\n]/gu, ' ')
      .toWellFormed();
  // Records may be read as the page's text, in the outline and among its controls, and nowhere else.
  const report = (text: string) => clip(backend.withoutRecords(tidy(text)), most.message);
  const where = `On ${clip(request.path, 100)}${viewer === 'visitor' ? '' : ` as ${viewer}`}`;

  async function locate({ message, frames }: Fault): Promise<Problem> {
    const places =
      frames.length > 0 ? await builder.locate({ files: sources.tree, read: sources.read, pins }, frames) : [];
    const { path, line } = places.find((place) => place) ?? { path: 'index.html', line: 1 };
    return { path, line, message: clip(`${tidy(where)}: ${report(message)}`, most.message) };
  }

  return {
    problems: await Promise.all(visit.faults.slice(0, most.problems).map(locate)),
    consoleErrors: visit.consoleErrors.slice(0, most.consoleErrors).map(report),
    backendRefusals: [...backend.refusals].map(report),
    finalPath: (visit.finalPath === request.path ? tidy : report)(visit.finalPath),
    notChecked: visit.notChecked && report(visit.notChecked),
    stepError: visit.stepError && tidy(visit.stepError, most.stepError),
    outline: visit.outline && tidy(visit.outline, most.outline),
    picture: visit.picture,
  };
}
