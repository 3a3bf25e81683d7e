import type { Migration } from './migration.ts';

export const publishedRules: Migration = () => [];
