import type { Kysely } from 'kysely';
import type { PictureKind } from '../core/picture-kinds.ts';
import type { ActivityEntry } from './activity-schema.ts';
import type { AppUserTables } from './app-user-schema.ts';
import type { CheckTables } from './check-schema.ts';
import type { ModelTables } from './model-schema.ts';
import type { OAuthTables } from './oauth-schema.ts';
import type { PublishedRulesTables } from './published-rules-schema.ts';
import type { RecordTables } from './record-schema.ts';
import type { UsageTables } from './usage-schema.ts';

/** Milliseconds since 1970. */
type Time = number;

/** Better Auth's table, so its times are ISO text on SQLite and `timestamptz` on Postgres. */
interface UserTable {
  id: string;
  name: string;
  email: string;
  emailVerified: boolean | number;
  image: string | null;
  createdAt: string | Date;
  updatedAt: string | Date;
  role: 'owner' | 'member';
}

interface ApiKeyTable {
  id: string;
  userId: string;
  hash: string;
  /** The key's first characters, by which a person recognises it. */
  hint: string;
  name: string;
  readOnly: 0 | 1;
  createdAt: Time;
  expiresAt: Time | null;
  lastUsedAt: Time | null;
}

/** Better Auth's, with the columns that we touch. */
interface SessionTable {
  id: string;
  token: string;
  userId: string;
  expiresAt: string | Date;
}

/** Better Auth's: a person's password hash. */
interface PasswordTable {
  id: string;
  userId: string;
  accountId: string;
  providerId: 'credential';
  password: string;
  createdAt: string | Date;
  updatedAt: string | Date;
}

/** A one-time link that sets a password. */
export interface AccountLink {
  hash: string;
  kind: 'setup' | 'invitation' | 'reset';
  /** Null for an invitation, whose account does not exist yet. */
  userId: string | null;
  /** Null if whoever opens the link gives it. */
  email: string | null;
  expiresAt: Time;
}

export interface Project {
  id: string;
  userId: string;
  name: string;
  foldedName: string;
  slug: string;
  previewLabel: string;
  knowledge: string;
  /** The custom domain that it claims, which is its own only once it is verified. */
  domain: string | null;
  domainVerifiedAt: Time | null;
  version: number;
  /** The newest version that builds, which is the one that the preview shows. */
  workingVersion: number | null;
  publishedVersion: number | null;
  lastRunId: string | null;
  createdAt: Time;
  updatedAt: Time;
  deletedAt: Time | null;
}

/** Every slug that was ever taken. It stays with its account for good. */
interface SlugTable {
  slug: string;
  userId: string;
  projectId: string;
}

export interface Version {
  projectId: string;
  version: number;
  message: string;
  /** A JSON list; null when the version builds. */
  problems: string | null;
  /** The hash of the blob that lists its exact packages. */
  pins: string | null;
  createdAt: Time;
  /** When it was first published. */
  publishedAt: Time | null;
  /** Set while its build output is not stored. */
  siteDroppedAt: Time | null;
  /** When its build output was last made again. */
  rebuiltAt: Time | null;
}

/** A path's content from one version up to, but not including, another. */
interface FileSpanTable {
  projectId: string;
  path: string;
  fromVersion: number;
  toVersion: number;
  hash: string;
  bytes: number;
}

export interface Run {
  id: string;
  projectId: string;
  prompt: string;
  model: string;
  status: 'running' | 'done';
  /** Only the holder of the newest attempt may finish the run. */
  attempt: number;
  /** Leaves out the attempts that a node gave up in good order. */
  attemptsUsed: number;
  /** JSON, once it is done. */
  outcome: string | null;
  /** JSON, as of the last checkpoint, over all attempts. */
  usage: string | null;
  /** JSON: what the person pointed at. */
  element: string | null;
  /** A fingerprint of the element and the pictures. It names no blob. */
  attachmentsDigest: string | null;
  startedAt: Time;
  finishedAt: Time | null;
}

/** A picture that came with an instruction. */
export interface RunPicture {
  runId: string;
  position: number;
  name: string;
  use: 'look' | 'asset';
  kind: PictureKind;
  hash: string;
}

export interface Tables
  extends UsageTables,
    RecordTables,
    PublishedRulesTables,
    AppUserTables,
    OAuthTables,
    CheckTables,
    ModelTables {
  migrations: { number: number; appliedAt: Time };
  /** Facts about the installation itself. */
  facts: { name: string; value: string };
  /** Passwords that were wrong or are being checked. The account and the address are hashed. */
  guesses: { id: string; account: string; address: string; at: Time };
  user: UserTable;
  session: SessionTable;
  account: PasswordTable;
  accountLinks: AccountLink;
  apiKeys: ApiKeyTable;
  activity: ActivityEntry;
  blobs: { hash: string; content: Uint8Array; createdAt: Time };
  /** The blobs that collection found nothing to refer to. */
  unusedBlobs: { hash: string; since: Time };
  projects: Project;
  slugs: SlugTable;
  versions: Version;
  sourceFiles: FileSpanTable;
  siteFiles: FileSpanTable;
  runs: Run;
  runPictures: RunPicture;
  /** The run that answered each `Idempotency-Key`. */
  runKeys: { projectId: string; key: string; runId: string };
  /** JSON from which the next attempt goes on. It is kept only while its run is running. */
  runCheckpoints: { runId: string; content: string };
  /** Numbered from 1 in each run. `data` is JSON. */
  runEvents: { runId: string; number: number; type: string; data: string };
  /** The accounts whose budget the owner has set. */
  tokenBudgets: { userId: string; dailyTokens: number };
  /** `day` is a UTC date, such as 2030-01-31. */
  tokenUse: { userId: string; day: string; tokens: number };
}

/** The database or one of its transactions. On SQLite, using the database inside a transaction waits for ever. */
export type Database = Kysely<Tables>;

export type Engine = 'sqlite' | 'postgres';
