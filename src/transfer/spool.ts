import { createWriteStream, openAsBlob, rmSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const inUse = new Set<string>();
const whole = { recursive: true, force: true };

/** Keeps a zip on disk, and so out of memory, for as long as `use` needs it. */
export async function spooled<T>(chunks: AsyncIterable<Uint8Array>, use: (zip: Blob) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'setherion-import-'));
  inUse.add(folder);
  const file = join(folder, 'files.zip');
  try {
    await pipeline(chunks, createWriteStream(file));
    return await use(await openAsBlob(file));
  } finally {
    await rm(folder, whole).finally(() => inUse.delete(folder));
  }
}

/** For a process that is about to end in the middle of a transfer. */
export function discardSpooled(): void {
  for (const folder of inUse) rmSync(folder, whole);
}
