import type { Builder, Site } from '../build/types.ts';
import type { Checker, Fault, NotRun, Visit, VisitRequest } from '../check/types.ts';
import type { Problem } from '../core/problem.ts';
import { clip } from '../core/text.ts';
import { type Files, readThrough } from '../core/tree.ts';
import type { Store } from '../store/store.ts';
import { serveSite } from './site.ts';

export interface CheckDeps {
  store: Store;
  builder: Builder;
  checker: Checker;
}

export interface BuiltApp {
  sources: Files;
  site: Site;
  pins?: string;
}

export type Inspection = Omit<Visit, 'faults'> & { problems: Problem[] };

const most = { problems: 10, consoleErrors: 20, message: 500, stepError: 2000, outline: 12_000 };

/** Loads one route as a visitor would get it. `blank` sees every text before it is cut short. */
export async function inspect(
  { builder, checker }: CheckDeps,
  { sources, site, pins }: BuiltApp,
  request: Omit<VisitRequest, 'handle'>,
  blank = (text: string) => text,
): Promise<Inspection | NotRun> {
  const served = { tree: site.files, read: readThrough(site.generated, sources.read) };
  const visit = await checker.visit({
    ...request,
    handle: (asked) => serveSite(served, asked, new URL(asked.url).pathname),
  });
  if ('notRun' in visit) return visit;

  // Control characters take six times their length in JSON, and a database cannot store them all.
  const tidy = (text: string, length = most.message) =>
    clip(blank(text), length)
      .replace(/[^\P{Cc}\n]/gu, ' ')
      .toWellFormed();

  async function locate({ message, frames }: Fault): Promise<Problem> {
    const places =
      frames.length > 0 ? await builder.locate({ files: sources.tree, read: sources.read, pins }, frames) : [];
    const { path, line } = places.find((place) => place) ?? { path: 'index.html', line: 1 };
    return { path, line, message: tidy(`On ${clip(request.path, 100)}: ${message}`) };
  }

  return {
    problems: await Promise.all(visit.faults.slice(0, most.problems).map(locate)),
    consoleErrors: visit.consoleErrors.slice(0, most.consoleErrors).map((text) => tidy(text)),
    finalPath: tidy(visit.finalPath),
    notChecked: visit.notChecked && tidy(visit.notChecked),
    stepError: visit.stepError && tidy(visit.stepError, most.stepError),
    outline: visit.outline && tidy(visit.outline, most.outline),
    picture: visit.picture,
  };
}
