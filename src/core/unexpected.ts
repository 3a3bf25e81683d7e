import { randomBytes } from 'node:crypto';
import { log } from './log.ts';
import { Refusal } from './refusal.ts';

/** What a caller is told about any error. One that nobody planned for goes to the log, and only its reference leaves. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const reference = randomBytes(4).toString('hex');
  log.error({ err: error, reference }, 'unexpected error');
  return new Refusal(
    'internal',
    `Setherion hit an error of its own: try again, and if it repeats, ask whoever runs it to find ${reference} in its log.`,
  );
}
