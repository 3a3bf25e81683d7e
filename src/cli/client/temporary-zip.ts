import { constants, tmpdir } from 'node:os';
import { Refusal } from '../../core/refusal.ts';
import { discardSpooled, spooled } from '../../transfer/spool.ts';
import { explainDiskError } from './folder.ts';

/** Keeps a command's zip in the temporary folder. It may hold `.env`, so it goes even if the command is stopped. */
export async function withZip<T>(chunks: AsyncIterable<Uint8Array>, use: (zip: Blob) => Promise<T>): Promise<T> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      discardSpooled();
      process.exit(128 + constants.signals[signal]);
    });
  }
  try {
    return await spooled(chunks, (zip) => use(zip).catch(explainDiskError));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall !== 'mkdtemp' && syscall !== 'write') throw error;
    throw new Refusal(
      'unavailable',
      `The temporary folder ${tmpdir()} cannot be written (${code}): make room there, or set TMPDIR to another folder.`,
    );
  }
}
