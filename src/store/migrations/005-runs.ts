import type { Migration } from './migration.ts';

/** What lets a run outlive the process and be followed, and what each account may spend on models. */
export const runs: Migration = () => [
  `alter table "runs" add column "usage" text`,
  `create table "runCheckpoints" (
    "runId" text primary key references "runs" on delete cascade, "content" text not null
  )`,
  `create table "runEvents" (
    "runId" text not null references "runs" on delete cascade,
    "number" integer not null, "type" text not null, "data" text not null,
    primary key ("runId", "number")
  )`,
  `create table "tokenBudgets" (
    "userId" text primary key references "user" ("id") on delete cascade, "dailyTokens" bigint not null
  )`,
  `create table "tokenUse" (
    "userId" text not null references "user" ("id") on delete cascade,
    "day" text not null, "tokens" bigint not null,
    primary key ("userId", "day")
  )`,
];
