import type { Migration } from './migration.ts';

/** What collection needs to find, a few rows at a time, whatever is no longer used. */
export const upkeep: Migration = () => [
  `create table "unusedBlobs" ("hash" text primary key references "blobs" on delete cascade, "since" bigint not null)`,
  ...[
    ['sourceFiles', 'hash'],
    ['siteFiles', 'hash'],
    ['versions', 'pins'],
    ['recordFiles', 'hash'],
    ['runPictures', 'hash'],
    ['thumbnails', 'hash'],
    ['passes', 'thumbnailHash'],
    ['passes', 'createdAt'],
    ['appTokens', 'expiresAt'],
  ].map(([table, column]) => `create index "${table}_${column}" on "${table}" ("${column}")`),

  `alter table "versions" add column "siteDroppedAt" bigint`,
  `alter table "versions" add column "rebuiltAt" bigint`,
  `create index "versions_previews" on "versions" ("projectId", "version")
    where "publishedAt" is null and "siteDroppedAt" is null and "problems" is null`,
];
