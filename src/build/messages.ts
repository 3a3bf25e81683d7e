import type { Contents, Tree } from '../core/tree.ts';
import type { BuildResult } from './types.ts';

export type ToWorker = { type: 'build'; files: Tree } | { type: 'contents'; id: number; contents: Contents };

export type FromWorker =
  | { type: 'read'; id: number; hashes: readonly string[] }
  | { type: 'built'; result: BuildResult }
  | { type: 'failed'; error: unknown };
