import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import { Refusal } from '../../core/refusal.ts';
import { revise, type TextChange } from './revise.ts';
import type { Answer } from './worker.ts';

const workerFile = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** Below this, the work takes less time than starting a thread does. */
const largeChange = 500_000;
/** Long enough for a call's next change. The thread then ends, and gives its memory back. */
const idleMilliseconds = 1000;

const oneAtATime = new Mutex();
let idle: { worker: Worker; ending: NodeJS.Timeout } | undefined;

/** A worker that fails is never put back, so the next change starts another. */
async function askWorker(change: TextChange): Promise<Answer> {
  clearTimeout(idle?.ending);
  const worker = idle?.worker ?? new Worker(workerFile, { execArgv: [] });
  idle = undefined;
  worker.ref();
  worker.postMessage(change);
  const [answer] = await once(worker, 'message');
  worker.unref();
  const ending = setTimeout(() => {
    idle = undefined;
    void worker.terminate();
  }, idleMilliseconds);
  idle = { worker, ending: ending.unref() };
  return answer;
}

/** Revises a large text on another thread, since a loose search through it would hold up every request. */
export async function reviseAside(change: TextChange): Promise<Uint8Array> {
  const size = Object.values(change).reduce((sum, { length }) => sum + length, 0);
  if (size < largeChange) return revise(change);
  const answer = await oneAtATime.runExclusive(() => askWorker(change));
  if ('content' in answer) return answer.content;
  throw new Refusal(answer.code, answer.message);
}
