import type { Migration } from './migration.ts';

export const projects: Migration = ({ bytes, timestamp }) => [
  `create table "facts" ("name" text primary key, "value" text not null)`,

  `create table "user" (
    "id" text primary key,
    "name" text not null,
    "email" text not null unique,
    "emailVerified" boolean not null,
    "image" text,
    "createdAt" ${timestamp} not null,
    "updatedAt" ${timestamp} not null,
    "role" text not null default 'member'
  )`,
  `create unique index "user_one_owner" on "user" ("role") where "role" = 'owner'`,

  `create table "apiKeys" (
    "id" text primary key,
    "userId" text not null references "user" on delete cascade,
    "hash" text not null unique,
    "hint" text not null,
    "name" text not null,
    "createdAt" bigint not null
  )`,
  `create index "apiKeys_user" on "apiKeys" ("userId")`,

  `create table "blobs" ("hash" text primary key, "createdAt" bigint not null, "content" ${bytes} not null)`,

  `create table "projects" (
    "id" text primary key,
    "userId" text not null references "user",
    "name" text not null,
    "foldedName" text not null,
    "slug" text not null unique,
    "previewLabel" text not null unique,
    "knowledge" text not null,
    "version" integer not null,
    "workingVersion" integer,
    "publishedVersion" integer,
    "lastRunId" text,
    "createdAt" bigint not null,
    "updatedAt" bigint not null,
    "deletedAt" bigint
  )`,
  `create index "projects_listed" on "projects" ("userId", "updatedAt", "id", "foldedName") where "deletedAt" is null`,
  `create index "projects_trashed" on "projects" ("userId", "deletedAt") where "deletedAt" is not null`,

  `create table "slugs" ("slug" text primary key, "userId" text not null, "projectId" text not null)`,

  `create table "versions" (
    "projectId" text not null references "projects" on delete cascade,
    "version" integer not null,
    "message" text not null,
    "problems" text,
    "createdAt" bigint not null,
    "publishedAt" bigint,
    primary key ("projectId", "version")
  )`,

  ...['sourceFiles', 'siteFiles'].map(
    (table) => `create table "${table}" (
      "projectId" text not null references "projects" on delete cascade,
      "path" text not null,
      "fromVersion" integer not null,
      "toVersion" integer not null,
      "hash" text not null,
      "bytes" integer not null,
      primary key ("projectId", "toVersion", "path")
    )`,
  ),
  `create index "siteFiles_path" on "siteFiles" ("projectId", "path")`,

  `create table "runs" (
    "id" text primary key,
    "projectId" text not null references "projects" on delete cascade,
    "prompt" text not null,
    "model" text not null,
    "status" text not null,
    "attempt" integer not null,
    "outcome" text,
    "startedAt" bigint not null,
    "finishedAt" bigint
  )`,
  `create unique index "runs_one_running" on "runs" ("projectId") where "status" = 'running'`,
  `create index "runs_project" on "runs" ("projectId", "startedAt")`,

  `create table "runKeys" (
    "projectId" text not null references "projects" on delete cascade,
    "key" text not null,
    "runId" text not null,
    primary key ("projectId", "key")
  )`,
];
