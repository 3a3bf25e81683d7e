import type { Migration } from './migration.ts';

/** Names are copies, and ids refer to nothing, because an entry outlives its credential and its project. */
export const activity: Migration = () => [
  `create table "activity" (
    "id" text primary key, "userId" text not null references "user" on delete cascade,
    "microseconds" bigint not null, "action" text not null, "title" text not null, "door" text not null,
    "credential" text not null, "credentialId" text, "credentialName" text,
    "projectId" text, "projectName" text, "version" integer, "collection" text, "subjectId" text, "requestId" text
  )`,
  `create index "activity_of_account" on "activity" ("userId", "microseconds")`,
];
