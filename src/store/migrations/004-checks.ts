import type { Migration } from './migration.ts';

export const checks: Migration = () => [];
