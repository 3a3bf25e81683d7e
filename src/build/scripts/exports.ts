import { nearestNames } from '../checks/nearest.ts';
import type { BuildContext } from '../context.ts';
import type { PackageUse } from '../packages/bundle.ts';
import { reachable } from './chunks.ts';
import type { Graph, GraphNode, ScriptNode } from './graph.ts';
import type { Request } from './wrap.ts';

/** Stands for whatever a module with a problem of its own exports, so that one mistake is reported once. */
const unknown = '?';

/** A package whose text does not show all its names is taken to have the one that is asked of it. */
const hasAnyName = (node?: GraphNode) => node?.kind === 'package' && node.exports.open;

/** The variables that an exported name leads to. One is right; several, through `export *`, are ambiguous. */
function origins(graph: Graph, id: string | undefined, name: string, seen = new Set<string>()): string[] {
  const node = id === undefined ? undefined : graph.nodes.get(id);
  const key = `${id}\0${name}`;
  if (!node) return [unknown];
  if (node.kind === 'stylesheet' || seen.has(key)) return [];
  if (node.kind === 'package') return node.exports.names?.has(name) ? [key] : [];
  if (node.module.faults.length > 0) return [unknown];
  seen.add(key);

  const binding = node.module.exports.get(name);
  if (binding?.request !== undefined) {
    const from = node.imports[binding.request];
    if (hasAnyName(graph.nodes.get(from ?? ''))) return [`${from}\0${binding.name}`];
    return binding.name === undefined ? [`${from}`] : origins(graph, from, binding.name, seen);
  }
  if (binding) return [`${id}\0${binding.name}`];
  if (name === 'default') return [];
  return [...new Set(starsOf(node).flatMap((index) => origins(graph, node.imports[index], name, seen)))];
}

/** The module in which an exported name is declared. */
export function declaringModule(graph: Graph, id: string, name: string): string | undefined {
  const [origin] = origins(graph, id, name);
  return origin === unknown ? undefined : origin?.split('\0')[0];
}

function starsOf({ module }: ScriptNode): number[] {
  return module.requests.flatMap(({ star }, index) => (star ? [index] : []));
}

function namesOf(graph: Graph, id: string | undefined, seen = new Set<string>()): string[] {
  const node = id === undefined || seen.has(id) ? undefined : graph.nodes.get(id);
  if (!node || node.kind === 'stylesheet') return [];
  if (node.kind === 'package') return [...(node.exports.names ?? [])];
  seen.add(node.id);
  const inherited = starsOf(node).flatMap((index) => namesOf(graph, node.imports[index], seen));
  return [...node.module.exports.keys(), ...inherited.filter((name) => name !== 'default')];
}

/** The names that a module has through `export *`, each with the request that it comes from. */
export function starExports(graph: Graph, node: ScriptNode): [name: string, request: number][] {
  const stars = new Map<string, number>();
  for (const index of starsOf(node)) {
    const from = node.imports[index];
    for (const name of namesOf(graph, from, new Set([node.id]))) {
      if (node.module.exports.has(name) || origins(graph, node.id, name).length !== 1) continue;
      // In a cycle of stars, only a request that does not lead back here has the variable itself.
      if (origins(graph, from, name, new Set([`${node.id}\0${name}`])).length === 1) stars.set(name, index);
    }
  }
  return [...stars];
}

function* requestsOf(
  graph: Graph,
  among: Iterable<string>,
): Generator<{ path: string; request: Request; target: GraphNode }> {
  for (const id of among) {
    const node = graph.nodes.get(id);
    if (node?.kind !== 'script') continue;
    const ids = [...node.imports, ...node.lazyImports];
    for (const [index, request] of [...node.module.requests, ...node.module.lazyRequests].entries()) {
      const target = graph.nodes.get(ids[index] ?? '');
      if (target) yield { path: node.path, request, target };
    }
  }
}

export function checkImports(context: BuildContext, graph: Graph): void {
  for (const { path, request, target } of requestsOf(graph, graph.nodes.keys())) {
    if (hasAnyName(target)) continue;
    for (const { name, line } of request.names) {
      const found = origins(graph, target.id, name);
      if (found.length === 1 || found.includes(unknown)) continue;
      const message =
        found.length > 1
          ? `"${request.specifier}" gets "${name}" from more than one export *. Import it from the file that declares it.`
          : missingExport(graph, target, request.specifier, name);
      context.problems.push({ path, line, message });
    }
  }
}

function missingExport(graph: Graph, target: GraphNode, specifier: string, name: string): string {
  const cause = `"${specifier}" has no ${name === 'default' ? 'default export' : `export named "${name}"`}.`;
  if (target.kind === 'stylesheet') return `${cause} Write import "${specifier}", and use its class names as text.`;
  const names = new Set(namesOf(graph, target.id).filter((other) => other !== name));
  const nearest = name === 'default' ? [] : nearestNames(name, names);
  if (target.kind === 'package') {
    const hint = nearest.length > 0 ? ` The nearest: ${nearest.join(', ')}.` : '';
    return `${cause}${hint} Import a name that version ${target.source.version} has, or use "import type" for a type.`;
  }
  const others = [...new Set([...nearest, ...names])].slice(0, 8);
  return `${cause} Export it from ${target.path}${others.length > 0 ? `, or import one of: ${others.join(', ')}` : ''}.`;
}

/** What the app takes from each package, sorted so that equal needs give an equal bundle. */
export function packageUses(graph: Graph, eager: ReadonlySet<string>): PackageUse[] {
  const uses = new Map<string, PackageUse>();
  for (const { path, request, target } of requestsOf(graph, reachable(graph))) {
    if (target.kind !== 'package') continue;
    const use = uses.get(target.id) ?? { ...target.source, lazy: !eager.has(target.id), names: new Set(), places: [] };
    uses.set(target.id, use);
    use.places.push({ path, line: request.line });
    // CommonJS cannot be trimmed, so taking all of it saves a new bundle for each new name.
    if (request.whole || target.exports.commonJs || target.exports.open) use.names = undefined;
    for (const { name } of request.names) use.names?.add(name);
    for (const name of request.members) if (target.exports.names?.has(name)) use.names?.add(name);
  }
  return [...uses.values()].sort((a, b) => (a.specifier < b.specifier ? -1 : 1));
}
