export const stages = ['live', 'preview'] as const;
export const accessRules = ['anyone', 'signed-in', 'owner', 'admin', 'nobody'] as const;
export const actions = ['read', 'create', 'update', 'delete'] as const;
export const fieldTypes = ['text', 'number', 'boolean', 'date', 'select', 'json', 'reference', 'file'] as const;

/** The fields that the server sets on every record. */
export const serverFields = ['id', 'owner', 'createdAt', 'updatedAt'] as const;

/** Where in `localStorage` an app's client keeps its user's token. */
export const tokenKey = 'setherion-token';

export type Stage = (typeof stages)[number];
export type AccessRule = (typeof accessRules)[number];
export type Action = (typeof actions)[number];

export interface Field {
  type: (typeof fieldTypes)[number];
  required?: boolean;
  unique?: boolean;
  default?: unknown;
  write?: 'admin';
  /** A select's choices. */
  options?: string[];
  /** The collection that a reference points into. */
  collection?: string;
  /** Bounds on a number, or on a text's length. */
  min?: number;
  max?: number;
}

export interface Index {
  /** Declared fields, or the server's. */
  fields: string[];
  unique?: boolean;
}

export interface Collection {
  name: string;
  fields: ReadonlyMap<string, Field>;
  access: Record<Action, AccessRule>;
  indexes: Index[];
  seed: Record<string, unknown>[];
}

/** An app's `backend.json`, with the defaults filled in. Names are the app's text, so they are keys of maps. */
export interface Definition {
  signUp: 'open' | 'closed';
  collections: ReadonlyMap<string, Collection>;
}

/** It holds no values, so that it stays small enough to pass between processes. */
export interface RecordsChanged {
  projectId: string;
  stage: Stage;
  collection: string;
  changes: { action: Exclude<Action, 'read'>; id: string; owner: string | null }[];
}
