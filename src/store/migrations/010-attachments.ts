import type { Migration } from './migration.ts';

/** What a person sent with an instruction: pictures, and the element that they pointed at. */
export const attachments: Migration = () => [
  `alter table "runs" add column "element" text`,
  `alter table "runs" add column "attachmentsDigest" text`,
  `create table "runPictures" (
    "runId" text not null references "runs" on delete cascade,
    "position" integer not null, "name" text not null, "use" text not null, "kind" text not null, "hash" text not null,
    primary key ("runId", "position")
  )`,
];
