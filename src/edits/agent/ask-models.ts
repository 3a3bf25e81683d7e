import { setTimeout as sleep } from 'node:timers/promises';
import { callModel, type ModelRequest, type Reply } from './call-model.ts';
import type { Fault } from './faults.ts';

async function callWithRetries(request: ModelRequest, model: string): Promise<Reply | { fault: Fault }> {
  const { limits, signal } = request;
  for (let attempt = 1; ; attempt++) {
    const answer = await callModel(request, model);
    if (!('fault' in answer) || !answer.fault.retryable || attempt >= limits.attempts) return answer;
    const pauseMs = answer.fault.retryAfterMs ?? limits.retryMs * 2 ** (attempt - 1);
    if (pauseMs > limits.longestPauseMs) return answer;
    await sleep(pauseMs, undefined, { signal });
  }
}

/**
 * The first answer that any model gives, or why none did. It starts with `current`, the model that answered last, so
 * that an edit does not wait at every step for one that is down.
 */
export async function askModels(
  request: ModelRequest,
  current: string,
  canShorten: boolean,
): Promise<Reply | { reason: string } | 'too-long' | 'no-pictures'> {
  const causes: string[] = [];
  const advice = new Set<string>();
  const { models } = request.settings;
  // The server may have restarted with other models since `current` answered.
  for (const model of new Set(models.includes(current) ? [current, ...models] : models)) {
    const answer = await callWithRetries(request, model);
    if (!('fault' in answer)) return answer;
    if (answer.fault.tooLong && canShorten) return 'too-long';
    // An asset is of use unseen, since the model is told its address.
    if (answer.fault.refusedPictures && request.pictures?.every(({ path }) => path)) return 'no-pictures';
    causes.push(`The model ${model} ${answer.fault.cause}.`);
    advice.add(answer.fault.advice);
  }
  return { reason: [...causes, ...advice].join(' ') };
}
