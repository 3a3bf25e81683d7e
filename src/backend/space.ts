import type { Definition, Stage } from '../core/backend.ts';
import type { Store } from '../store/store.ts';

/** One app's data in one stage, under the rules of one version. */
export interface Space {
  /** The installation's store, or a throwaway one, which belongs to no account. */
  store: Pick<Store, 'db' | 'engine' | 'secret' | 'readBlobs' | 'events'> & Partial<Pick<Store, 'quotas'>>;
  projectId: string;
  stage: Stage;
  definition: Definition;
}

/** Who acts. The project's owner passes every rule, `nobody` included. */
export type Actor = { kind: 'visitor' } | { kind: 'user'; id: string; admin: boolean } | { kind: 'project-owner' };
