import type { Migration } from './migration.ts';

export const queue: Migration = () => [];
