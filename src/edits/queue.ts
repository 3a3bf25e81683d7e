import type { Database, Run } from '../store/schema.ts';

/** A run that waits for a node. Nodes share their room out by account. */
export interface Waiting {
  runId: string;
  userId: string;
}

/** A run in this node's hands. One that is neither removed nor put back is left to whoever has taken it over. */
export interface Ticket extends Waiting {
  /** Says that this node is still at work on it. */
  renew(): Promise<void>;
  putBack(transaction: Database): Promise<void>;
  remove(): Promise<void>;
}

export interface Taken {
  ticket: Ticket;
  /** None if the run has ended or gone since it was queued. */
  run: Run | undefined;
}

/** Says which node works on a run, and when. What has become of a run is only ever in the `runs` table. */
export interface Queue {
  /** One account's transactions take turns from here to their end. */
  add(transaction: Database, waiting: Waiting): Promise<void>;
  /** Begins a new attempt at the run that has waited longest, leaving out those accounts' runs. */
  take(passedOver: string[]): Promise<Taken | undefined>;
  /** Queues the open runs that it does not know of, as after a restore. */
  adopt(): Promise<void>;
  close(): Promise<void>;
}
