import type { Migration } from './migration.ts';

/** The access rules that each app last published, against which the next publish is judged. */
export const publishedRules: Migration = () => [
  `create table "publishedRules" (
    "projectId" text primary key references "projects" on delete cascade, "rules" text not null
  )`,
];
