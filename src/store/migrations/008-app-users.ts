import type { Migration } from './migration.ts';

/** Each app's own users, and the hashes of their tokens and password links. */
export const appUsers: Migration = () => [
  `create table "appUsers" (
    "id" text primary key, "projectId" text not null references "projects" on delete cascade, "stage" text not null,
    "email" text not null, "role" text not null, "passwordHash" text, "signedUpAt" bigint,
    "createdAt" bigint not null,
    unique ("projectId", "stage", "email")
  )`,
  `create index "appUsers_order" on "appUsers" ("projectId", "stage", "createdAt", "id")`,
  `create table "appTokens" (
    "hash" text primary key, "userId" text not null references "appUsers" on delete cascade,
    "kind" text not null, "expiresAt" bigint not null
  )`,
  `create index "appTokens_user" on "appTokens" ("userId", "expiresAt")`,
];
