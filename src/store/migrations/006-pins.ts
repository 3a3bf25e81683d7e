import type { Migration } from './migration.ts';

/** The exact packages that a version was built with. */
export const pins: Migration = () => [`alter table "versions" add column "pins" text`];
