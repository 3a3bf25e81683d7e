import { namesAdmin } from '../backend/access/words.ts';
import { definitionOf } from '../backend/definition.ts';
import { backendFile } from '../build/backend-file.ts';
import type { Problem } from '../core/problem.ts';
import { readOne, sha256, sortedEntries } from '../core/tree.ts';
import { envBlanker } from './env-blanking.ts';
import { type BuiltApp, type CheckDeps, inspect, type Viewer } from './inspect.ts';
import { storeThumbnail } from './pictures.ts';

export interface RouteChecks {
  browser: 'passed' | 'failed' | 'not-run';
  /** Why the check was not run. */
  reason?: string;
  /** The routes that rendered. */
  routes: string[];
  notChecked: { path: string; reason: string }[];
  /** Free of `.env` values, so a model may read them. */
  problems: Problem[];
  thumbnail?: Uint8Array;
}

interface Outcome {
  path: string;
  problems?: Problem[];
  doubt?: string;
  notRun?: string;
}

/** Loads each route as each kind of person that the app knows, unless that has passed on the same content. */
export async function checkRoutes(
  deps: CheckDeps,
  app: BuiltApp,
  paths: string[],
  signal: AbortSignal,
): Promise<RouteChecks> {
  const { store } = deps;
  const viewers = await viewersOf(app);
  const hashes = new Map(viewers.map((viewer) => [viewer, hashOf(app, viewer)]));
  const passes = await store.db
    .selectFrom('passes')
    .selectAll()
    .where('siteHash', 'in', [...hashes.values()])
    .execute();
  const blank = await envBlanker(app.sources);
  const rememberedPicture = passes.find(({ thumbnailHash }) => thumbnailHash)?.thumbnailHash;
  let thumbnail = rememberedPicture ? await readOne(store.readBlobs, rememberedPicture) : undefined;

  async function check(path: string, viewer: Viewer, siteHash: string): Promise<Outcome> {
    // An app's link may be longer than Postgres lets a key be.
    const pathHash = sha256(path);
    if (passes.some((pass) => pass.path === pathHash && pass.siteHash === siteHash)) return { path };
    const picture = path === '/' && viewer === 'visitor' ? 'thumbnail' : undefined;
    const seen = await inspect(deps, app, { path, viewer, signal, picture }, blank);
    if ('notRun' in seen) return { path, doubt: seen.notRun, notRun: seen.notRun };
    if (seen.problems.length > 0) return { path, problems: seen.problems };
    if (seen.finalPath.startsWith('/')) thumbnail = seen.picture ?? thumbnail;
    if (seen.notChecked) return { path, doubt: seen.notChecked };
    const thumbnailHash = seen.picture ? await storeThumbnail(store, seen.picture) : null;
    await store.db
      .insertInto('passes')
      .values({ siteHash, path: pathHash, thumbnailHash, createdAt: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return { path };
  }

  const outcomes = await Promise.all(
    [...new Set(paths)].map(async (path) =>
      combine(path, await Promise.all([...hashes].map(([viewer, siteHash]) => check(path, viewer, siteHash)))),
    ),
  );
  const routes = outcomes.flatMap(({ path, problems, doubt }) => (problems || doubt ? [] : path));
  const notChecked = outcomes.flatMap(({ path, doubt }) => (doubt ? { path, reason: doubt } : []));
  const problems = withoutRepeats(outcomes.flatMap((outcome) => outcome.problems ?? []));
  if (problems.length > 0) return { browser: 'failed', routes, notChecked, problems };
  if (routes.length > 0) return { browser: 'passed', routes, notChecked, problems, thumbnail };

  const notRun = outcomes.find((outcome) => outcome.notRun)?.notRun;
  return notRun
    ? { browser: 'not-run', reason: `The browser check was not run. ${notRun}`, routes, notChecked: [], problems }
    : { browser: 'not-run', reason: 'No route could be checked.', routes, notChecked, problems, thumbnail };
}

async function viewersOf({ sources }: BuiltApp): Promise<Viewer[]> {
  const definition = await definitionOf(sources);
  if (!definition) return ['visitor'];
  return namesAdmin(definition) ? ['visitor', 'user', 'admin'] : ['visitor', 'user'];
}

/** With a backend, a page and its picture also depend on the rules, on whose data it shows and on who looks. */
function hashOf({ projectId, site, sources }: BuiltApp, viewer: Viewer): string {
  const files = sortedEntries(site.files).map(([path, { hash }]) => [path, hash]);
  const rules = sources.tree.get(backendFile);
  return sha256(JSON.stringify(rules ? [files, rules.hash, projectId, viewer] : files));
}

/** A route fails if it fails for anyone. One that sends some people away has been seen if it rendered for another. */
function combine(path: string, outcomes: Outcome[]): Outcome {
  const problems = outcomes.flatMap((outcome) => outcome.problems ?? []);
  if (problems.length > 0) return { path, problems };
  return outcomes.find(({ notRun }) => notRun) ?? outcomes.find(({ doubt }) => !doubt) ?? { path, ...outcomes.at(-1) };
}

/** A fault in code that several routes or viewers share is one problem. */
function withoutRepeats(problems: Problem[]): Problem[] {
  const keyOf = ({ path, line, message }: Problem) =>
    message.replace(/^(On \S+?)(?: as \w+)?: /, (_, route) => (path === 'index.html' ? route : `${path}:${line}:`));
  return [...Map.groupBy(problems, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
