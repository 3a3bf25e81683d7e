import type { IncomingMessage } from 'node:http';
import { Semaphore } from 'async-mutex';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Entry } from './select.ts';
import { spooled } from './spool.ts';
import { readZip, zipTooLarge } from './zip.ts';

/** Each import has some of its files in memory. */
const importing = new Semaphore(2);

/** Gives `use` the entries of a request's zip, which can be read until it is done. */
export async function withUpload<T>(incoming: IncomingMessage, use: (entries: Entry[]) => Promise<T>): Promise<T> {
  if (Number(incoming.headers['content-length']) > limits.zipBytes) throw zipTooLarge();
  return spooled(chunksOf(incoming), (zip) => importing.runExclusive(async () => use(await readZip(zip))));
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
