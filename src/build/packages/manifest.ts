import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import validVersion from 'semver/functions/valid.js';
import { packageRoot } from '../../core/package-root.ts';
import { createCache } from '../cache.ts';
import type { BuildContext } from '../context.ts';
import { nameAt, type PackageTree, topLevel } from './pins.ts';

export interface Manifest {
  dependencies: Record<string, string>;
  /** Specifiers that take the place of those that packages give. */
  overrides?: Record<string, string>;
}

/** From the weakest to the strongest, for a name that stands in several. */
export const sections = ['peerDependencies', 'devDependencies', 'dependencies', 'optionalDependencies'];

const manifests = createCache<Manifest>(2);
const locks = createCache<PackageTree>(8);

const entriesOf = (value: unknown) => (typeof value === 'object' && value ? Object.entries(value) : []);

function manifestOf(text: string): Manifest {
  const manifest = parse(text);
  const listed = sections.flatMap((section) => entriesOf(manifest?.[section]));
  const dependencies = Object.fromEntries(listed.filter(([, spec]) => typeof spec === 'string'));
  const overrides = entriesOf(manifest?.overrides)
    // `$name` stands for the app's own specifier of that name.
    .map(([name, spec]) => [
      name,
      typeof spec === 'string' && spec.startsWith('$') ? dependencies[spec.slice(1)] : spec,
    ])
    .filter(([, spec]) => typeof spec === 'string');
  return { dependencies, overrides: overrides.length > 0 ? Object.fromEntries(overrides) : undefined };
}

export const starterManifest = manifestOf(readFileSync(join(packageRoot, 'starter', 'package.json'), 'utf8'));

/** Every kind of dependency together. A file that is not valid gives what can be read of it. */
export async function readManifest(context: BuildContext): Promise<Manifest> {
  const ref = context.files.get('package.json');
  return ref ? manifests(ref.hash, async () => manifestOf(await context.text(ref))) : { dependencies: {} };
}

/** Only names and versions are taken from a lock file: all else about a package is for the registry to say. */
export async function readLock(context: BuildContext): Promise<PackageTree> {
  const ref = context.files.get('package-lock.json');
  if (!ref) return {};
  return locks(ref.hash, async () => {
    const lock = parse(await context.text(ref));
    const tree: PackageTree = {};
    for (const [location, entry] of lock?.packages ? entriesOf(lock.packages) : nestedEntries(lock, '')) {
      const version = validVersion(entry?.version);
      if (version && location.startsWith('node_modules/'))
        tree[location] = { name: typeof entry.name === 'string' ? entry.name : nameAt(location), version };
    }
    return tree;
  });
}

/** The first format of lock files nests its entries. */
function nestedEntries(parent: { dependencies?: unknown } | undefined, prefix: string): ReturnType<typeof entriesOf> {
  return entriesOf(parent?.dependencies).flatMap(([name, entry]) => {
    const location = prefix + topLevel(name);
    return [[location, entry], ...nestedEntries(entry, `${location}/`)];
  });
}
