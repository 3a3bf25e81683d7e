import { createWriteStream, openAsBlob } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Semaphore } from 'async-mutex';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Entry } from './select.ts';
import { readZip, zipTooLarge } from './zip.ts';

/** An import holds its files in memory until they are saved. */
const importing = new Semaphore(2);

/** Keeps a request's zip on disk for as long as `use` needs its entries. */
export async function withUpload<T>(incoming: IncomingMessage, use: (entries: Entry[]) => Promise<T>): Promise<T> {
  if (Number(incoming.headers['content-length']) > limits.zipBytes) throw zipTooLarge();
  const folder = await mkdtemp(join(tmpdir(), 'setherion-import-'));
  const file = join(folder, 'upload.zip');
  try {
    await pipeline(chunksOf(incoming), createWriteStream(file));
    return await importing.runExclusive(async () => use(await readZip(await openAsBlob(file))));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* chunksOf(incoming: IncomingMessage) {
  let bytes = 0;
  try {
    // The connection has to outlive a refusal, to carry it.
    for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > limits.zipBytes) break;
      yield chunk;
    }
  } catch (error) {
    if (incoming.errored) throw new Refusal('invalid_input', 'The zip was cut short: send it again.');
    throw error;
  }
  if (bytes > limits.zipBytes) throw zipTooLarge();
}
