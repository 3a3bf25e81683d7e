import type { Frame, Problem } from '../core/problem.ts';
import type { Contents, ReadContents, Tree } from '../core/tree.ts';
import type { Shelf } from './packages/shelf.ts';
import type { Place } from './problems.ts';

export interface BuildInput {
  files: Tree;
  read: ReadContents;
  /** The pins of the version that these files come from. */
  pins?: string;
  /** Set by the worker. */
  shelf?: Shelf;
}

export interface Site {
  /** What is served. A path for which `isHashedAsset` holds never changes its content. */
  files: Tree;
  /** Every output that the build made. Files that are served as they were given are in the input already. */
  generated: Contents;
}

/** A change that is certainly right. `message` says what was done, and `content` is the whole new text of the file. */
export interface Fix extends Problem {
  content: string;
}

/** A site, or at least one problem. Either is of the files as they were given, before `fixes` (one for a path). */
export type BuildResult = ({ site: Site; problems: [] } | { site?: undefined; problems: Problem[] }) & {
  fixes?: Fix[];
  /** The exact packages, as JSON: to be kept with the version, and given to the builds that follow it. */
  pins?: string;
  /** Things worth telling that are not problems. */
  notes?: string[];
};

export interface TouchedRoutes {
  /** `/`, and then the most directly touched first. */
  paths: string[];
  /** Touched patterns for which no address is known. */
  skipped: string[];
  /** Touched addresses for which `paths` had no room. */
  beyondLimit?: string[];
}

export interface Builder {
  build(input: BuildInput): Promise<BuildResult>;
  /** Where each frame is in the source; nothing for a frame in a package or in the module loader. */
  locate(input: BuildInput, frames: Frame[]): Promise<(Place | undefined)[]>;
  /** The addresses that are worth loading after those files changed. */
  routes(input: BuildInput, changedFiles: readonly string[]): Promise<TouchedRoutes>;
  close(): Promise<void>;
}
