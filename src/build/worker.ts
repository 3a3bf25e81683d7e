import type { Contents, ReadContents } from '../core/tree.ts';
import type { FromWorker, ToWorker } from './messages.ts';
import { buildSite } from './site.ts';

const [cacheDir] = process.argv.slice(2) as [string];
const reads = new Map<number, (contents: Contents) => void>();
let lastRead = 0;

const send = (message: FromWorker) => process.send?.(message);

const read: ReadContents = (hashes) =>
  new Promise((resolve) => {
    reads.set(++lastRead, resolve);
    send({ type: 'read', id: lastRead, hashes });
  });

process.on('message', (message: ToWorker) => {
  if (message.type === 'contents') {
    reads.get(message.id)?.(message.contents);
    reads.delete(message.id);
    return;
  }
  buildSite({ files: message.files, read }, cacheDir).then(
    (result) => send({ type: 'built', result }),
    (error) => send({ type: 'failed', error }),
  );
});

// The server decides when its worker ends. A signal to the whole process group must not look like the app's crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
