import type { Migration } from './migration.ts';

export const quotas: Migration = () => [
  `create table "projectUsage" (
    "projectId" text primary key references "projects" on delete cascade, "bytes" bigint not null
  )`,
  `create table "accountUsage" (
    "userId" text primary key references "user" on delete cascade, "projects" bigint not null, "bytes" bigint not null
  )`,
  `insert into "projectUsage" select "projectId", sum("bytes") from "sourceFiles" group by "projectId"`,
  `insert into "accountUsage"
    select "userId", count(*), coalesce(sum("bytes"), 0)
    from "projects" left join "projectUsage" on "projectId" = "id" group by "userId"`,
];
