import type { Contents, ReadContents } from '../core/tree.ts';
import { locateFrames } from './locate.ts';
import type { Answers, FromWorker, Job, ToWorker } from './messages.ts';
import { touchedRoutes } from './routes/touched.ts';
import { buildSite } from './site.ts';
import type { BuildInput } from './types.ts';

const [cacheDir] = process.argv.slice(2) as [string];
const reads = new Map<number, (contents: Contents) => void>();
let lastRead = 0;

const send = (message: FromWorker) => process.send?.(message);

const read: ReadContents = (hashes) =>
  new Promise((resolve) => {
    reads.set(++lastRead, resolve);
    send({ type: 'read', id: lastRead, hashes });
  });

function perform(job: Job, input: BuildInput): Promise<Answers[Job['type']]> {
  if (job.type === 'locate') return locateFrames(input, job.frames, cacheDir);
  if (job.type === 'routes') return touchedRoutes(input, job.changedFiles, cacheDir);
  return buildSite(input, cacheDir);
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'contents') {
    reads.get(message.id)?.(message.contents);
    reads.delete(message.id);
    return;
  }
  perform(message, { files: message.files, read }).then(
    (answer) => send({ type: 'done', answer }),
    (error) => send({ type: 'failed', error }),
  );
});

// The server decides when its worker ends. A signal to the whole process group must not look like the app's crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
