import type { Migration } from './migration.ts';

export const activity: Migration = () => [];
