import type { Migration } from './migration.ts';

export const queue: Migration = () => [`alter table "runs" add column "attemptsUsed" integer not null default 0`];
