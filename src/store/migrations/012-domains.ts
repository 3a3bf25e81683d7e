import type { Migration } from './migration.ts';

/** Any number of projects may claim a domain, and one may have proved it. */
export const domains: Migration = () => [
  `alter table "projects" add column "domain" text`,
  `alter table "projects" add column "domainVerifiedAt" bigint`,
  `create index "projects_domain" on "projects" ("domain") where "domain" is not null`,
  `create unique index "projects_one_for_domain" on "projects" ("domain") where "domainVerifiedAt" is not null`,
];
