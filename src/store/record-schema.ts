import type { Stage } from '../core/backend.ts';

export interface Usage {
  records: number;
  bytes: number;
  fileBytes: number;
}

/** One collection's records in one stage. It outlives the collection's removal from `backend.json`. */
export interface RecordSet {
  id: number;
  projectId: string;
  stage: Stage;
  name: string;
  seeded: 0 | 1;
  records: number;
  lastMoment: number;
}

export interface RecordRow {
  /** When it was created, in microseconds. It is unique in its set and, unlike a counter, tells nothing of the others. */
  moment: number;
  id: string;
  owner: string | null;
  updatedAt: number;
  /** JSON, with the values of removed fields too. */
  data: string;
}

export interface RecordTables {
  /** Every writer holds this row, so the writers of a stage take turns. */
  recordStages: Usage & { projectId: string; stage: Stage };
  recordSets: RecordSet;
  records: RecordRow & { setId: number };
  /** The blobs that records use. */
  recordFiles: { setId: number; moment: number; field: string; hash: string };
  /** `columns` is JSON. `builtTo` is the moment up to which older records have keys, and null once all do. */
  recordIndexes: { id: number; setId: number; columns: string; builtTo: number | null; lastUsedAt: number };
  recordKeys: { indexId: number; key: Uint8Array; moment: number };
}
