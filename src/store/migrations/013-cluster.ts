import type { Migration } from './migration.ts';

/** The last minute's password guesses, which all nodes count together. */
export const cluster: Migration = () => [
  `create table "guesses" (
    "id" text primary key, "account" text not null, "address" text not null, "at" bigint not null
  )`,
  `create index "guessesByAccount" on "guesses" ("account")`,
  `create index "guessesByAddress" on "guesses" ("address")`,
];
