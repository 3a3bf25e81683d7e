import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lookUp, type PackageTree, sorted, topLevel } from '../pins.ts';
import { own } from '../plan.ts';
import type { InstallRequest } from '../shelf.ts';
import { shippedNames, shippedTree } from '../shipped.ts';
import { agrees, exactly, isPackageName, parseSpec } from '../specs.ts';
import { createCatalogue, notFromRegistry } from './catalogue.ts';
import { checkSize } from './failures.ts';
import { Arborist, arboristsPacote, type NpmOptions, type RegistryManifest } from './libraries.ts';

/** Top-level names, each with a specifier. */
export type Roots = Record<string, string>;

const mostPackages = 2000;

/** Type declarations and their compiler never reach a browser. */
const peersOf = ({ peerDependencies }: RegistryManifest) =>
  Object.keys(peerDependencies ?? {}).filter((name) => isPackageName(name) && !/^(@types\/|typescript$)/.test(name));

export function createResolver(request: InstallRequest, options: NpmOptions, scratch: string) {
  const { listed, kept, lock } = request;
  const catalogue = createCatalogue(request, options);
  const needs = new Map<string, RegistryManifest>();
  arboristsPacote.manifest = async (asked) => {
    if (typeof asked === 'string') throw new Error('Arborist asked for a package by an unparsed specifier.');
    const { name, fetchSpec } = asked.subSpec ?? asked;
    const spec = parseSpec(name, fetchSpec);
    if (!spec) throw notFromRegistry('A package', name);
    const manifest = await catalogue(spec);
    needs.set(`${name}@${manifest.version}`, manifest);
    if (needs.size > mostPackages) throw Object.assign(new Error(String(mostPackages)), { code: 'TOO_MANY' });
    const { version, dependencies, optionalDependencies } = manifest;
    return { name, version, dependencies, optionalDependencies };
  };

  /** A pin, else the lock file's version, else the shipped one, as far as the specifier allows them. */
  function choose(name: string, text: string): string {
    const spec = parseSpec(name, text);
    if (!spec) throw notFromRegistry('It', name);
    const shipped = shippedNames.includes(name) ? shippedTree : {};
    const known = [kept.packages, lock, shipped]
      .map((tree) => tree[topLevel(name)])
      .find((found) => agrees(spec, found));
    return exactly(name, known ?? { name: spec.name, version: spec.range });
  }

  async function place(dependencies: Roots) {
    const path = await mkdtemp(join(scratch, 'tree-'));
    await writeFile(join(path, 'package.json'), JSON.stringify({ dependencies }));
    const settings = { path, legacyPeerDeps: true, packageLock: false, binLinks: false, audit: false };
    const { inventory } = await new Arborist({ ...options, ...settings }).buildIdealTree();
    const placed = [...inventory.values()].flatMap(({ location, optional, package: { name, version } }) => {
      const manifest = needs.get(`${name}@${version}`);
      // An optional package for one system or processor is a native program, of no use to a browser.
      const isNative = optional && (manifest?.os || manifest?.cpu);
      return manifest && !isNative ? [[location, manifest] as [string, RegistryManifest]] : [];
    });
    checkSize(placed.reduce((sum, [, { dist }]) => sum + (dist?.unpackedSize ?? 0), 0));
    return sorted(placed);
  }

  /** Arborist is told nothing of peers. They join at the top, at package.json's versions whatever their ranges say. */
  async function resolve(given: Roots): Promise<PackageTree> {
    const roots = { ...given };
    for (;;) {
      const placed = await place(roots);
      const count = Object.keys(roots).length;
      for (const [location, manifest] of Object.entries(placed))
        for (const peer of peersOf(manifest)) {
          const isNeeded = !manifest.peerDependenciesMeta?.[peer]?.optional && !lookUp(placed, location, peer);
          const text = own(listed, peer) ?? (isNeeded ? manifest.peerDependencies?.[peer] : undefined);
          if (text !== undefined && !own(roots, peer)) roots[peer] = choose(peer, text);
        }
      if (Object.keys(roots).length === count) return pinsOf(placed);
    }
  }

  return { choose, resolve };
}

function pinsOf(placed: Record<string, RegistryManifest>): PackageTree {
  const entries = Object.entries(placed).map(([location, manifest]) => {
    const { name, version, _integrity: integrity } = manifest;
    const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
    return [location, { name, version, integrity, dependencies, peers: peersOf(manifest) }];
  });
  return Object.fromEntries(entries);
}
