import { parentPort } from 'node:worker_threads';
import { Refusal, type RefusalCode } from '../../core/refusal.ts';
import { revise, type TextChange } from './revise.ts';

/** A refusal loses its class between threads, so it travels as its parts. */
export type Answer = { content: Uint8Array } | { code: RefusalCode; message: string };

function answer(change: TextChange): Answer {
  try {
    return { content: revise(change) };
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, message: error.message };
    throw error;
  }
}

parentPort?.on('message', (change: TextChange) => parentPort?.postMessage(answer(change)));
