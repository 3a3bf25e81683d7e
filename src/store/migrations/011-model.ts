import type { Migration } from './migration.ts';

/** The model that the owner chose in the studio. There is one row at most. */
export const model: Migration = () => [
  `create table "savedModel" (
    "id" integer primary key check ("id" = 1), "provider" text not null, "models" text not null, "url" text,
    "sealedKey" text
  )`,
];
