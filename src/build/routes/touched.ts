import { posix } from 'node:path';
import { isEnvFile } from '../../core/env-files.ts';
import { backendFile } from '../backend-file.ts';
import { createCache } from '../cache.ts';
import { createContext } from '../context.ts';
import { isStylesheet } from '../resolve.ts';
import { declaringModule } from '../scripts/exports.ts';
import type { Graph, ScriptNode } from '../scripts/graph.ts';
import { readApp } from '../site.ts';
import type { BuildInput, TouchedRoutes } from '../types.ts';
import { addressRoutes, type RankedRoute } from './addresses.ts';
import { type Outline, outlineModule, type Scope } from './outline.ts';

const outlines = createCache<Outline>(8);
/** Ranks a change around a page, in a layout or a route table, after any change in the page's own imports. */
const oneLevelOut = 1000;

export async function touchedRoutes(input: BuildInput, changed: string[], cacheDir: string): Promise<TouchedRoutes> {
  const app = await readApp(createContext(input), cacheDir);
  if (!app) return { paths: ['/'], skipped: [] };
  const { graph } = app;
  const outlined = new Map(
    await Promise.all(
      [...graph.nodes.keys()].sort().flatMap((id) => {
        const node = graph.nodes.get(id);
        if (node?.kind !== 'script' || node.language === 'json' || node.module.faults.length > 0) return [];
        const { language, key, source } = node;
        return outlines(key, async () => outlineModule(await source(), language)).then((made) => [id, made] as const);
      }),
    ),
  );
  return addressRoutes(rankRoutes(graph, outlined, changed), [...outlined.values()]);
}

function rankRoutes(graph: Graph, outlined: Map<string, Outline>, changedFiles: string[]): RankedRoute[] {
  const changed = new Set(changedFiles.map((path) => `/${path}`));
  const ranked: RankedRoute[] = [];
  const listed = new Set<Scope>();

  /** How many imports away the nearest change is, and the route tables on the way. Their pages are not entered. */
  function reach(roots: string[]) {
    const distances = new Map(roots.map((id) => [id, 0]));
    const tables: ScriptNode[] = [];
    let nearest = Infinity;
    for (const [id, distance] of distances) {
      if (changed.has(id)) nearest = Math.min(nearest, distance);
      const [node, top] = [graph.nodes.get(id), outlined.get(id)?.top];
      if (node?.kind !== 'script' || !top) continue;
      if (top.routes.length > 0) tables.push(node);
      for (const next of modulesOf(node, top)) if (!distances.has(next)) distances.set(next, distance + 1);
    }
    return { nearest, tables };
  }

  /** Looks through an index file that only passes names on, or every page would seem to use all the others. */
  function modulesOf(node: ScriptNode, { uses }: Scope): string[] {
    const ids = [...node.imports, ...node.lazyImports];
    const requests = [...node.module.requests, ...node.module.lazyRequests];
    return uses.flatMap(({ specifier, name }) => {
      const id = ids[requests.findIndex((request) => request.specifier === specifier)];
      if (id === undefined) return [];
      return name === undefined || changed.has(id) ? id : (declaringModule(graph, id, name) ?? id);
    });
  }

  const routesIn = (tables: ScriptNode[]) =>
    tables.flatMap((table) => (outlined.get(table.id)?.top.routes ?? []).map((route) => ({ table, route })));

  function visit(routes: ReturnType<typeof routesIn>, base: string, around: number): void {
    const fresh = routes.filter(({ route }) => !listed.has(route));
    for (const { route } of fresh) listed.add(route);
    for (const { table, route } of fresh) {
      const { nearest, tables } = reach(modulesOf(table, route));
      const rank = Math.min(nearest, around + oneLevelOut, changed.has(table.id) ? oneLevelOut : Infinity);
      if (route.computedPath !== undefined) {
        ranked.push({ pattern: route.computedPath, computed: true, rank });
        continue;
      }
      const pattern = joinPattern(base, route.path);
      const before = ranked.length;
      visit([...route.routes.map((child) => ({ table, route: child })), ...routesIn(tables)], pattern, rank);
      if (ranked.length === before) ranked.push({ pattern, rank });
    }
  }

  const { nearest, tables } = reach(graph.entries);
  const isEverywhere = (path: string) =>
    !graph.nodes.has(`/${path}`) &&
    (['index.html', backendFile].includes(path) || isStylesheet(path) || isEnvFile(path));
  visit(routesIn(tables), '/', changedFiles.some(isEverywhere) ? 0 : nearest);
  return ranked;
}

/** Below `parent/*`, even a path that starts with a slash continues the parent's. */
function joinPattern(base: string, path = ''): string {
  const parent = path.startsWith('/') && !base.endsWith('*') ? '/' : base.replace(/\*$/, '');
  return posix.join(parent, path).replace(/(?<=.)\/$/, '');
}
