import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { megabytes } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { saveBackup } from '../upkeep/backup/save.ts';

export async function backup(settings: Settings, given: string): Promise<void> {
  const file = resolve(given);
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  try {
    await saveBackup(settings, file, stop.signal);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (stop.signal.aborted) throw new Refusal('unavailable', `The backup was stopped, and ${file} is as it was.`);
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    throw new Refusal(
      'unavailable',
      syscall && syscall !== 'connect'
        ? `${file} could not be written (${code}): choose a folder that exists, has room and is open to this user.`
        : `The database could not be read (${message || code}), so no backup was made: run "setherion doctor".`,
    );
  }
  console.log(
    `Backed up to ${file} (${megabytes(statSync(file).size)}). It holds every account's data and the secret: keep it private.`,
  );
}
