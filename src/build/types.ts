import type { Problem } from '../core/problem.ts';
import type { Contents, ReadContents, Tree } from '../core/tree.ts';

export interface BuildInput {
  files: Tree;
  read: ReadContents;
}

export interface Site {
  /** What is served. A path for which `isHashedAsset` holds never changes its content. */
  files: Tree;
  /** Every output that the build made. Files that are served as they were given are in the input already. */
  generated: Contents;
}

/** A site, or at least one problem. */
export type BuildResult = { site: Site; problems: [] } | { site?: undefined; problems: Problem[] };

export interface Builder {
  build(input: BuildInput): Promise<BuildResult>;
  close(): Promise<void>;
}
