import type { Migration } from './migration.ts';

export const model: Migration = () => [];
