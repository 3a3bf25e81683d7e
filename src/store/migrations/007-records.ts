import type { Migration } from './migration.ts';

export const records: Migration = () => [];
