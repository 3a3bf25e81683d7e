import { EventEmitter } from 'node:events';
import type { RecordsChanged } from '../core/backend.ts';

/** Announced once the change is committed: to this process at once, and to the other nodes soon after, as JSON. */
export type StoreEvents = {
  /** What a project's addresses serve may have changed. */
  project: [projectId: string];
  /** These versions' build output was dropped or made again. */
  sites: [projectId: string, versions: number[]];
  /** A custom domain was claimed, proved or given up. */
  domains: [];
  /** One of a project's runs has started or ended. */
  runs: [projectId: string];
  records: [change: RecordsChanged];
  /** An app's user has lost a token or changed role, so their open streams are checked again. */
  appUser: [userId: string];
  /** One of an account's keys was revoked, so its open streams are checked again. */
  revoked: [userId: string];
  /** This server is stopping, so answers that would never end by themselves must. */
  closing: [];
  /** This node may have missed events: what is cached is dropped, and whoever waits looks again. */
  reset: [];
  /** What one node has let through, by caller, under the rate limit of that name. */
  [counted: `requests:${string}`]: [from: string, counts: [id: string, requests: number][]];
  /** A run has ended. */
  [runEnded: `run:${string}`]: [];
  /** A run has stored more events. */
  [runWentOn: `progress:${string}`]: [];
};

export type Events = EventEmitter<StoreEvents>;

export const createEvents = (): Events => new EventEmitter<StoreEvents>().setMaxListeners(0);
