import { counts, type Result } from './run-task.ts';

type Cost = Omit<Result, 'task' | 'passed' | 'reason'>;

export function totalOf(results: Result[]) {
  const total = { modelCalls: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, seconds: 0 };
  for (const result of results) for (const name of [...counts, 'seconds'] as const) total[name] += result[name];
  return { tasks: results.length, passed: results.filter(({ passed }) => passed).length, ...total };
}

const line = (name: string, cells: (string | number)[]) =>
  name.padEnd(16) + cells.map((cell) => String(cell).padStart(11)).join('');
const figures = (cost: Cost) => [...counts.map((count) => cost[count]), cost.seconds.toFixed(1)];

export const header = line('Task', ['Result', 'Calls', 'Tokens in', 'Cached', 'Tokens out', 'Seconds']);

export function resultLines(result: Result): string {
  const row = line(result.task, [result.passed ? 'pass' : 'FAIL', ...figures(result)]);
  return result.passed ? row : `${row}\n  ${result.reason}`;
}

export function totalLine(results: Result[]): string {
  const total = totalOf(results);
  return line('Total', [`${total.passed} of ${total.tasks}`, ...figures(total)]);
}
