import type { Migration } from './migration.ts';

export const appUsers: Migration = () => [];
