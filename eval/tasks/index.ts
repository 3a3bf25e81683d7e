import { Refusal } from '../../src/core/refusal.ts';
import type { Task } from '../task.ts';
import { changes } from './changes.ts';
import { features } from './features.ts';

export const tasks = [...changes, ...features];

/** Every task, if no name is given. */
export function tasksNamed(names: string[]): Task[] {
  const known = tasks.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new Refusal('invalid_input', `There is no task "${unknown}": choose from ${known.join(', ')}.`);
  }
  return names.length > 0 ? tasks.filter(({ name }) => names.includes(name)) : tasks;
}
