import { lookUp, type PackageTree, topLevel } from '../pins.ts';
import { own } from '../plan.ts';
import type { InstallRequest } from '../shelf.ts';
import { shippedTree } from '../shipped.ts';
import { agrees, exactly, parseSpec, type Spec } from '../specs.ts';
import { type NpmOptions, pacote, type RegistryManifest } from './libraries.ts';

export type Catalogue = (spec: Spec) => Promise<RegistryManifest>;

const askRegistry = pacote.manifest;

export const notFromRegistry = (parent: string, name: string) =>
  Object.assign(new Error(`${parent} needs "${name}"`), { code: 'NOT_FROM_REGISTRY' });

function locate(tree: PackageTree, name: string, version: string): string | undefined {
  return Object.keys(tree).find((location) => tree[location]?.name === name && tree[location].version === version);
}

function dependencyAt(tree: PackageTree, location: string | undefined, name: string) {
  return location === undefined ? undefined : tree[lookUp(tree, location, name) ?? ''];
}

/** A pinned package asks for exactly what it had, so no newcomer can move it, and the registry is not needed. */
function pinnedManifest(tree: PackageTree, { name, range }: Spec): RegistryManifest | undefined {
  const location = locate(tree, name, range);
  const pinned = tree[location ?? ''];
  if (!pinned) return undefined;
  const dependencies: Record<string, string> = {};
  for (const key of pinned.dependencies ?? []) {
    const found = dependencyAt(tree, location, key);
    if (found) dependencies[key] = exactly(key, found);
  }
  const peers = pinned.peers ?? [];
  const meta = peers.map((peer) => [peer, { optional: !dependencyAt(tree, location, peer) }]);
  return {
    name,
    version: pinned.version,
    _integrity: pinned.integrity,
    dependencies,
    peerDependencies: Object.fromEntries(peers.map((peer) => [peer, '*'])),
    peerDependenciesMeta: Object.fromEntries(meta),
  };
}

/**
 * All that Arborist learns about packages. It gets names, versions and registry ranges only, so it has no address to
 * fetch, no folder to read, and no shrinkwrap or bundle to open.
 */
export function createCatalogue(
  { kept, lock, listed, overrides = {} }: InstallRequest,
  options: NpmOptions,
): Catalogue {
  const ask = ({ name, range }: Spec) => askRegistry(`${name}@${range}`, options);

  /** A dependency that package.json names too is at that version where it can be, so the app has one copy of it. */
  async function preferred(key: string, spec: Spec, locked: PackageTree[string] | undefined): Promise<string> {
    const ownSpec = parseSpec(key, own(listed, key));
    const candidates = [locked, kept.packages[topLevel(key)], ownSpec && lock[topLevel(key)]];
    let known: { name: string; version: string } | undefined = candidates.find(
      (found) => agrees(spec, found) && (found === locked || !ownSpec || agrees(ownSpec, found)),
    );
    if (!known && ownSpec) {
      const shipped = shippedTree[topLevel(key)];
      known = agrees(ownSpec, shipped) ? shipped : await ask(ownSpec).catch(() => undefined);
    }
    return exactly(key, known && agrees(spec, known) ? known : { name: spec.name, version: spec.range });
  }

  async function fromRegistry(spec: Spec): Promise<RegistryManifest> {
    const manifest = await ask(spec);
    const { version, _integrity, os, cpu, peerDependencies, peerDependenciesMeta, bundleDependencies } = manifest;
    const location = locate(lock, spec.name, version);
    const narrow = async (given: Record<string, string> = {}, isOptional = false) => {
      const narrowed: Record<string, string> = {};
      for (const [key, text] of Object.entries(given)) {
        if (Array.isArray(bundleDependencies) && bundleDependencies.includes(key)) continue;
        const wanted = parseSpec(key, own(overrides, key) ?? text);
        if (wanted) narrowed[key] = await preferred(key, wanted, dependencyAt(lock, location, key));
        else if (!isOptional && !manifest.optionalDependencies?.[key]) throw notFromRegistry(spec.name, key);
      }
      return narrowed;
    };
    const dependencies = await narrow(manifest.dependencies);
    const optionalDependencies = await narrow(manifest.optionalDependencies, true);
    const dist = { unpackedSize: manifest.dist?.unpackedSize };
    const facts = { version, _integrity, dist, os, cpu, peerDependencies, peerDependenciesMeta };
    return { name: spec.name, ...facts, dependencies, optionalDependencies };
  }

  return async (spec) => pinnedManifest(kept.packages, spec) ?? pinnedManifest(shippedTree, spec) ?? fromRegistry(spec);
}
