import type { Problem } from '../core/problem.ts';
import { readOne, sha256, sortedEntries } from '../core/tree.ts';
import { envBlanker } from './env-blanking.ts';
import { type BuiltApp, type CheckDeps, inspect } from './inspect.ts';
import { storeThumbnail } from './pictures.ts';

export { saveThumbnail } from './pictures.ts';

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

/** Loads each route that has not passed before on a site with the same content. */
export async function checkRoutes(
  deps: CheckDeps,
  app: BuiltApp,
  paths: string[],
  signal: AbortSignal,
): Promise<RouteChecks> {
  const { store } = deps;
  const siteHash = sha256(JSON.stringify(sortedEntries(app.site.files).map(([path, { hash }]) => [path, hash])));
  const passes = await store.db.selectFrom('passes').selectAll().where('siteHash', '=', siteHash).execute();
  const passed = new Set(passes.map(({ path }) => path));
  const blank = await envBlanker(app.sources);
  const rememberedPicture = passes.find(({ path }) => path === '/')?.thumbnailHash;
  let thumbnail = rememberedPicture ? await readOne(store.readBlobs, rememberedPicture) : undefined;

  async function check(path: string): Promise<{ path: string; problems?: Problem[]; doubt?: string; notRun?: string }> {
    if (passed.has(path)) return { path };
    const seen = await inspect(deps, app, { path, signal, picture: path === '/' ? 'thumbnail' : undefined }, blank);
    if ('notRun' in seen) return { path, doubt: seen.notRun, notRun: seen.notRun };
    if (seen.problems.length > 0) return { path, problems: seen.problems };
    if (seen.finalPath.startsWith('/')) thumbnail = seen.picture ?? thumbnail;
    if (seen.notChecked) return { path, doubt: seen.notChecked };
    const thumbnailHash = seen.picture ? await storeThumbnail(store, seen.picture) : null;
    await store.db
      .insertInto('passes')
      .values({ siteHash, path, thumbnailHash, createdAt: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return { path };
  }

  const outcomes = await Promise.all([...new Set(paths)].map(check));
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

/** A fault in code that several routes share is one problem. */
function withoutRepeats(problems: Problem[]): Problem[] {
  const keyOf = ({ path, line, message }: Problem) =>
    path === 'index.html' ? message : `${path}:${line}:${message.replace(/^On \S+/, '')}`;
  return [...Map.groupBy(problems, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
