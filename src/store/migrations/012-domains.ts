import type { Migration } from './migration.ts';

export const domains: Migration = () => [];
