import { sha256 } from '../../core/tree.ts';

export interface PinnedPackage {
  /** The name in the registry, which for an alias is not the name in its location. */
  name: string;
  version: string;
  integrity?: string;
  /** Names that are looked up from this package's location, as Node does. */
  dependencies?: string[];
  peers?: string[];
}

/** By location, such as `node_modules/a/node_modules/b`. */
export type PackageTree = Record<string, PinnedPackage>;

export interface Pins {
  /** The overrides in package.json that these were resolved with. */
  overrides?: Record<string, string>;
  /** The top-level names that were asked for, each with what package.json said of it then; empty if it said nothing. */
  roots: Record<string, string>;
  packages: PackageTree;
  /** The hash of the lock file that was followed. */
  lock?: string;
}

export const topLevel = (name: string) => `node_modules/${name}`;

export const nameAt = (location: string) => location.split(/(?:^|\/)node_modules\//).at(-1) ?? '';

/** The location of the package that `name` means at `from`. */
export function lookUp(tree: Record<string, unknown>, from: string, name: string): string | undefined {
  for (let folder = from; folder; folder = folder.slice(0, Math.max(folder.lastIndexOf('/node_modules/'), 0)))
    if (tree[`${folder}/${topLevel(name)}`]) return `${folder}/${topLevel(name)}`;
  return tree[topLevel(name)] ? topLevel(name) : undefined;
}

export function sorted<Value>(entries: Iterable<[string, Value]>): Record<string, Value> {
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Those top-level packages, and all that they need. */
export function closure(tree: PackageTree, names: Iterable<string>): PackageTree {
  const reached = new Map<string, PinnedPackage>();
  const visit = (from: string, name: string) => {
    const location = lookUp(tree, from, name);
    const entry = location && tree[location];
    if (!entry || reached.has(location)) return;
    reached.set(location, entry);
    for (const next of [...(entry.dependencies ?? []), ...(entry.peers ?? [])]) visit(location, next);
  };
  for (const name of names) visit('', name);
  return sorted(reached);
}

export const idOf = (value: PackageTree | PinnedPackage | unknown[]) => sha256(JSON.stringify(value)).slice(0, 32);

/** What a version that does not build keeps: new pins only if they add to the old, since its mistake may be undone. */
export function pinsOfBroken(before: string | undefined, after: string | undefined): string | undefined {
  if (!before || !after || before === after) return after ?? before;
  const [old, next] = [before, after].map((text): Pins => JSON.parse(text)) as [Pins, Pins];
  const isKept = (name: string) => old.packages[topLevel(name)]?.version === next.packages[topLevel(name)]?.version;
  return Object.keys(old.roots).every(isKept) ? after : before;
}
