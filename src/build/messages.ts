import type { Frame } from '../core/problem.ts';
import type { Contents, Tree } from '../core/tree.ts';
import type { Failures, InstallRequest } from './packages/shelf.ts';
import type { Place } from './problems.ts';
import type { BuildResult, TouchedRoutes } from './types.ts';

export type Job = { type: 'build' } | { type: 'locate'; frames: Frame[] } | { type: 'routes'; changedFiles: string[] };

export interface Answers {
  build: BuildResult;
  locate: (Place | undefined)[];
  routes: TouchedRoutes;
}

export type ToWorker =
  (Job & { files: Tree; pins?: string; failures?: Failures }) | { type: 'contents'; id: number; contents: Contents };

export type FromWorker =
  | { type: 'read'; id: number; hashes: readonly string[] }
  | { type: 'done'; residentBytes: number; answer: Answers[Job['type']]; needs?: InstallRequest }
  | { type: 'failed'; error: unknown };
