import type { Contents, ReadContents } from '../core/tree.ts';
import { locateFrames } from './locate.ts';
import type { Answers, FromWorker, Job, ToWorker } from './messages.ts';
import { noteGrowth, tidyCache } from './packages/disk-cache.ts';
import { createShelf } from './packages/shelf.ts';
import { touchedRoutes } from './routes/touched.ts';
import { buildSite } from './site.ts';
import type { BuildInput } from './types.ts';

const [cacheDir, cacheBytes] = process.argv.slice(2) as [string, string];
const reads = new Map<number, (contents: Contents) => void>();
let lastRead = 0;
let tidying: Promise<void> | undefined;

// With a callback, a message to a server that has gone is no crash. The worker ends at the disconnect.
const send = (message: FromWorker) => process.send?.(message, () => {});

const read: ReadContents = (hashes) =>
  new Promise((resolve) => {
    reads.set(++lastRead, resolve);
    send({ type: 'read', id: lastRead, hashes });
  });

async function perform(job: Job, input: BuildInput): Promise<Answers[Job['type']]> {
  if (job.type === 'locate') return locateFrames(input, job.frames, cacheDir);
  if (job.type === 'routes') return touchedRoutes(input, job.changedFiles, cacheDir);
  const result = await buildSite(input, cacheDir);
  const notes = [...new Set(input.shelf?.notes)];
  return { ...result, pins: input.shelf?.pins, ...(notes.length > 0 && { notes }) };
}

async function respond(message: Exclude<ToWorker, { type: 'contents' }>): Promise<void> {
  await tidying;
  const { files, pins, failures } = message;
  // Failures, even none, come only after an install.
  if (failures) noteGrowth();
  const shelf = createShelf(cacheDir, pins, failures);
  const answer = await perform(message, { files, read, shelf });
  send({ type: 'done', answer, needs: shelf.needs, residentBytes: process.memoryUsage.rss() });
  if (!shelf.needs) tidying = tidyCache(cacheDir, Number(cacheBytes), shelf.inUse);
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'contents') {
    reads.get(message.id)?.(message.contents);
    reads.delete(message.id);
    return;
  }
  respond(message).catch((error) => send({ type: 'failed', error }));
});

// The server decides when its worker ends. A signal to the whole process group must not look like the app's crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
