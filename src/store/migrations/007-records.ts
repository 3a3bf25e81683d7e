import type { Migration } from './migration.ts';

/** The apps' records. Collections and their indexes are rows, so no edit of an app alters a table. */
export const records: Migration = ({ bytes, clustered }) => [
  `create table "recordStages" (
    "projectId" text not null references "projects" on delete cascade, "stage" text not null,
    "records" bigint not null, "bytes" bigint not null, "fileBytes" bigint not null,
    primary key ("projectId", "stage")
  )`,
  `create table "recordSets" (
    "id" bigint primary key,
    "projectId" text not null references "projects" on delete cascade, "stage" text not null, "name" text not null,
    "seeded" integer not null, "records" bigint not null, "lastMoment" bigint not null,
    unique ("projectId", "stage", "name")
  )`,
  `create table "records" (
    "setId" bigint not null references "recordSets" on delete cascade, "moment" bigint not null,
    "id" text not null, "owner" text, "updatedAt" bigint not null, "data" text not null,
    primary key ("setId", "moment"), unique ("setId", "id")
  )`,
  `create table "recordFiles" (
    "setId" bigint not null references "recordSets" on delete cascade, "moment" bigint not null,
    "field" text not null, "hash" text not null,
    primary key ("setId", "moment", "field")
  )`,
  `create table "recordIndexes" (
    "id" bigint primary key, "setId" bigint not null references "recordSets" on delete cascade,
    "columns" text not null, "builtTo" bigint, "lastUsedAt" bigint not null,
    unique ("setId", "columns")
  )`,
  `create table "recordKeys" (
    "indexId" bigint not null references "recordIndexes" on delete cascade,
    "key" ${bytes} not null, "moment" bigint not null,
    primary key ("indexId", "key")
  ) ${clustered}`,
];
