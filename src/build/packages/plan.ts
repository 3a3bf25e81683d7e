import { starterManifest } from './manifest.ts';
import { closure, idOf, type PackageTree, type PinnedPackage, type Pins, sorted, topLevel } from './pins.ts';
import { type Failures, type InstallRequest, notListed } from './shelf.ts';
import { isShipped, shippedNames, shippedTree } from './shipped.ts';
import { agrees, parseSpec } from './specs.ts';

export interface Plan {
  refused: Failures;
  /** Absent while the registry has still to be asked. */
  ready?: { pins: string; tree: PackageTree; ids: Record<string, string>; unlisted: string[] };
  request: InstallRequest;
}

interface Project {
  listed: Record<string, string>;
  overrides?: Record<string, string>;
  lock: PackageTree;
  lockHash?: string;
}

export const own = <Value>(record: Record<string, Value>, key: string) =>
  Object.hasOwn(record, key) ? record[key] : undefined;

/** Drops the pins that package.json, or a lock file that has changed, now contradicts. */
function keptPins(pins: Pins, { listed, overrides, lock, lockHash }: Project): InstallRequest['kept'] {
  const relocked = lockHash !== pins.lock;
  const overriddenAnew = Object.keys({ ...pins.overrides, ...overrides }).filter(
    (name) => pins.overrides?.[name] !== overrides?.[name],
  );
  const needsOverridden = ({ dependencies }: PinnedPackage) =>
    dependencies?.some((key) => overriddenAnew.includes(key));
  const holds = ([name, before]: [string, string]) => {
    const [text, pinned, locked] = [own(listed, name), pins.packages[topLevel(name)], lock[topLevel(name)]];
    const spec = parseSpec(name, text);
    if (text === undefined ? before !== '' : !agrees(spec, pinned)) return false;
    if (overriddenAnew.length > 0 && Object.values(closure(pins.packages, [name])).some(needsOverridden)) return false;
    if (text !== before && /^[a-z]{2}/i.test(spec?.range ?? '')) return before === '';
    if (!relocked || !locked || (spec && !agrees(spec, locked))) return true;
    return Object.entries(closure(pins.packages, [name])).every(
      ([location, { version }]) => !lock[location] || lock[location].version === version,
    );
  };
  const roots = Object.entries(pins.roots).filter(holds);
  // A name that package.json lacks is there only as long as what brought it is.
  const anchored =
    roots.length === Object.keys(pins.roots).length ? roots : roots.filter(([, before]) => before !== '');
  return {
    roots: Object.fromEntries(anchored),
    packages: closure(
      pins.packages,
      anchored.map(([name]) => name),
    ),
  };
}

/** Whether every top-level package that package.json names is at a version that it allows. */
function fitsManifest(tree: PackageTree, listed: Record<string, string>, names: string[]): boolean {
  const wanted = new Set([...names, ...Object.values(tree).flatMap(({ peers = [] }) => peers)]);
  return [...wanted].every((name) => {
    const [text, pinned] = [own(listed, name), tree[topLevel(name)]];
    return text === undefined || agrees(parseSpec(name, text), pinned);
  });
}

/** Works out the tree for those names, if pins and shipped packages are enough for that. */
export function planPackages(wanted: string[], pinsText: string | undefined, project: Project): Plan {
  const { listed, overrides, lock, lockHash } = project;
  const kept = keptPins(pinsText ? JSON.parse(pinsText) : { roots: {}, packages: {} }, project);
  const searched = Object.keys(listed).filter(
    (name) => !own(starterManifest.dependencies, name) || shippedNames.includes(name),
  );
  const isShippedAsListed = (name: string) => {
    const spec = parseSpec(name, own(listed, name) ?? '*');
    const [shipped, locked] = [shippedTree[topLevel(name)], lock[topLevel(name)]];
    const lockDiffers = agrees(spec, locked) && locked?.version !== shipped?.version;
    return shippedNames.includes(name) && agrees(spec, shipped) && !lockDiffers;
  };
  const onlyShippedListed = searched.every(isShippedAsListed);
  const throughShipped = closure(shippedTree, searched.filter(isShippedAsListed));

  const refused: Failures = {};
  const fromShipped: string[] = [];
  const unsettled: string[] = [];
  for (const name of wanted) {
    const text = own(listed, name);
    const isPinned = kept.packages[topLevel(name)];
    if (text !== undefined && !parseSpec(name, text))
      refused[name] =
        `package.json asks for "${name}" as "${text}", but packages come only from the npm registry. Give it a version range there, such as "^1.0.0".`;
    else if (isPinned) continue;
    else if (
      text !== undefined
        ? isShippedAsListed(name)
        : onlyShippedListed && (isShippedAsListed(name) || throughShipped[topLevel(name)])
    )
      fromShipped.push(name);
    else if (text === undefined && onlyShippedListed && !shippedNames.includes(name)) refused[name] = notListed(name);
    else unsettled.push(name);
  }

  const names = wanted.filter((name) => !own(refused, name));
  const request = {
    names,
    blamed: unsettled.length > 0 ? unsettled : names,
    listed,
    overrides,
    searched,
    kept,
    lock,
    lockHash,
  };
  const added = closure(shippedTree, fromShipped);
  const packages = { ...added, ...kept.packages };
  const overlap = Object.entries(kept.packages).filter(([location]) => added[location]);
  const rootNames = [...Object.keys(kept.roots), ...names];
  if (unsettled.length > 0 || !isShipped(Object.fromEntries(overlap)) || !fitsManifest(packages, listed, rootNames))
    return { refused, request };

  const roots = sorted(rootNames.map((name) => [name, own(listed, name) ?? '']));
  const pins: Pins = { roots, packages: closure(packages, rootNames), lock: lockHash, overrides };
  const ready = {
    pins: JSON.stringify(pins),
    tree: closure(packages, names),
    ids: Object.fromEntries(names.map((name) => [name, idOf(closure(packages, [name]))])),
    unlisted: names.filter((name) => own(listed, name) === undefined && isShipped(closure(packages, [name]))),
  };
  return { refused, ready, request };
}
