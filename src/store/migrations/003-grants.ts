import type { Migration } from './migration.ts';

/** One row for each time a person allowed an assistant in. Its tokens carry its code's hash. */
export const grants: Migration = () => [
  `create table "grants" (
    "id" text primary key, "codeHash" text not null unique, "codeChallenge" text not null,
    "userId" text not null references "user" ("id") on delete cascade,
    "clientId" text not null references "oauthClient" ("clientId") on delete cascade,
    "readOnly" integer not null, "createdAt" bigint not null, "connectedAt" bigint, "lastUsedAt" bigint
  )`,
  `create index "grants_userId" on "grants" ("userId")`,
  `create index "grants_clientId" on "grants" ("clientId")`,
];
