import type { PackageTree } from './pins.ts';

/** What the installer is asked for. */
export interface InstallRequest {
  /** The top-level names that the app imports. */
  names: string[];
  /** Those of them that fail if the registry does. */
  blamed: string[];
  /** What package.json lists. */
  listed: Record<string, string>;
  overrides?: Record<string, string>;
  /** Listed packages among whose dependencies an unlisted name is looked for. */
  searched: string[];
  /** The pins that still hold. */
  kept: { roots: Record<string, string>; packages: PackageTree };
  lock: PackageTree;
  lockHash?: string;
}

/** By the name of a package, why it cannot be had. */
export type Failures = Record<string, string>;

export interface InstallResult {
  pins?: string;
  failures: Failures;
}

/** The packages of one build. The worker makes it, and reads from it afterwards what the build pinned or still needs. */
export interface Shelf {
  cacheDir: string;
  pins?: string;
  failures: Failures;
  /** The top-level names that have been opened. */
  names: Set<string>;
  /** Those of them that package.json lacks, and that only the starter's list provided. */
  unlisted: Set<string>;
  /** Entries of the cache that this build depends on. */
  inUse: Set<string>;
  /** The folder that holds the node_modules of all that has been opened. */
  root?: string;
  needs?: InstallRequest;
  /** Openings take turns, since each adds to the one before. */
  opening: Promise<unknown>;
  notes: string[];
}

export function createShelf(cacheDir: string, pins?: string, failures: Failures = {}): Shelf {
  const [names, unlisted, inUse] = [new Set<string>(), new Set<string>(), new Set<string>()];
  return { cacheDir, pins, failures, names, unlisted, inUse, opening: Promise.resolve(), notes: [] };
}

export const notListed = (name: string) =>
  `The package "${name}" is not in package.json. Add it to "dependencies" there with a version range, such as "${name}": "latest".`;
