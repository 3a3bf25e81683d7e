import { resolve } from 'node:path';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { restoreBackup } from '../upkeep/backup/restore.ts';

export async function restore(settings: Settings, file: string, flags: { replace?: boolean }): Promise<void> {
  const { createdAt } = await restoreBackup(settings, resolve(file), flags).catch((error) => {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      'unavailable',
      `The restore failed (${error.message || error.code}) and changed nothing: fix that, and restore again.`,
    );
  });
  console.log(
    `Restored the backup of ${createdAt} into ${settings.databaseUrl ? 'Postgres' : settings.dataDir}. Start the server with these settings.`,
  );
}
