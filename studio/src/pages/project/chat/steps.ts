import type { RunEvent } from '../../../../../src/edits/types.ts';

export type Step = RunEvent & { id: number };

/** Adds an event to a run's steps. A stream that is opened again repeats its events, and those change nothing. */
export function withEvent(steps: Step[], event: Step): Step[] {
  const last = steps.at(-1);
  if (last && event.id <= last.id) return steps;
  if (event.type === 'text' && last?.type === 'text') {
    return [...steps.slice(0, -1), { ...event, text: last.text + event.text }];
  }
  // A step that comes again is another try, which replaces the text of the one before.
  const tried = steps.findIndex((step) => step.type === 'step' && event.type === 'step' && step.step === event.step);
  return [...steps.filter(({ type }, index) => tried < 0 || index < tried || type !== 'text'), event];
}
