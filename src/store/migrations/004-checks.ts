import type { Migration } from './migration.ts';

/** Routes that passed the browser check, and the pictures that the browser took. */
export const checks: Migration = ({ bytes }) => [
  `create table "passes" (
    "siteHash" text not null, "path" text not null, "thumbnailHash" text, "createdAt" bigint not null,
    primary key ("siteHash", "path")
  )`,
  `create table "thumbnails" (
    "projectId" text primary key references "projects" on delete cascade,
    "version" integer not null, "hash" text not null
  )`,
  `create table "screenshots" ("hash" text primary key, "expiresAt" bigint not null, "content" ${bytes} not null)`,
  `create index "screenshots_expiry" on "screenshots" ("expiresAt")`,
];
