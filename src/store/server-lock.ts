import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../core/refusal.ts';
import { isBusy } from './sqlite.ts';

/**
 * Claims a data folder for one server, until the returned function is called. The claim is SQLite's lock on a file
 * of its own, so commands can still open the database, and the system frees it however the process ends.
 */
export function claimFolder(folder: string): () => void {
  // The short wait lets one of two servers that start together win.
  const lock = new DatabaseSync(join(folder, 'server.lock'), { timeout: 250 });
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    throw new Refusal(
      'unavailable',
      `Another Setherion server is using the data folder ${folder}: stop it first, or set SETHERION_DATA_DIR to another folder.`,
    );
  }
  return () => {
    if (lock.isOpen) lock.close();
  };
}
