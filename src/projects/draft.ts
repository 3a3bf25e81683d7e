import type { BuildResult } from '../build/types.ts';
import type { Problem } from '../core/problem.ts';
import type { Files } from '../core/tree.ts';
import type { Change } from './changes.ts';

/** What the file tools work on in place of the stored project while a model edits it. */
export interface Draft {
  /** The draft's files, or those of a saved version, as the model may see them. */
  files(version?: number): Promise<Files>;
  /** Applies the changes, all or none, and returns what then keeps the draft from building, and what the build fixed. */
  change(changes: Change[]): Promise<{ problems: Problem[]; fixes: Problem[] }>;
  /** The draft's real files and their build, for inspection. */
  built(): Promise<{ sources: Files; build: BuildResult }>;
}
